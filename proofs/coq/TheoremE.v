(** * Theorem E: the last iterate, by a moving comparator *)
From Theorycheck Require Export TheoremA.

Definition convex n (F : vec -> R) := forall theta u x, 0 <= theta <= 1 ->
  strategy n u -> strategy n x -> F (mix theta u x) <= theta * F u + (1 - theta) * F x.

(** Inequality (E). Moves are counted back from the last, which is move 0. Move [j] leads from
    [X j] to [Y j], and has the weight [p j] and the error [e j]. [F] may fall as time goes on. *)
Section Finite.
  Variables (n : nat) (D : vec -> vec -> R) (F : nat -> vec -> R) (X Y : nat -> vec) (p e : vec).
  Hypothesis mixing : forall theta u x, 0 <= theta <= 1 -> strategy n u -> strategy n x ->
    D (mix theta u x) x <= theta * D u x.

  Definition move j := 0 < p j /\ strategy n (X j) /\ convex n (F j) /\
    forall z, strategy n z ->
      0 <= D z (Y j) /\ p j * (F j (X j) - F j z) <= D z (X j) - D z (Y j) + e j.
  Definition linked j := Y (S j) = X j /\ forall z, strategy n z -> F j z <= F (S j) z.

  Theorem inequality_E r : (forall j, (j <= r)%nat -> move j) -> (forall j, (j < r)%nat ->
    linked j) ->
    forall u, strategy n u ->
    F O (X O) <= F r u + D u (X r) / sum (S r) p
                 + sum r (fun j => e (S j) / sum (S j) p) + e O / p O.
  Proof.
    induction r as [| r IH]; intros Moves Links u U.
    - destruct (Moves O (le_n _)) as (P & _ & _ & Step). destruct (Step u U). simpl.
      rewrite Rplus_0_l.
      assert (F O (X O) - F O u <= (D u (X O) + e O) / p O) by (apply le_div; lra). lra.
    - destruct (Moves (S r) (le_n _)) as (P & Here & Convex & Step), (Links r
        (le_n _)) as [Link Falls].
      assert (Rest : 0 < sum (S r) p).
      { eapply Rlt_le_trans; [apply (Moves O); lia | apply sum_term; [| lia]].
        intros j J. apply Rlt_le, Moves. lia. }
      change (sum (S (S r)) p) with (sum (S r) p + p (S r)).
      change (sum (S r) (fun j => e (S j) / sum (S j) p))
        with (sum r (fun j => e (S j) / sum (S j) p) + e (S r) / sum (S r) p).
      set (rest := sum (S r) p) in *. set (theta := rest / (rest + p (S r))).
      assert (T : 0 <= theta <= 1) by (split; [apply le_div | apply div_le]; lra).
      assert (Share : p (S r) = (1 - theta) * (rest + p (S r))) by (unfold theta; field; lra).
      pose proof (mix_strategy n theta _ _ T U Here) as Z.
      specialize (IH ltac:(auto) ltac:(auto) _ Z). specialize (Falls _ Z).
      destruct (Step _ Z) as [_ Descent]. rewrite Link in Descent.
      pose proof (mixing theta _ _ T U Here). specialize (Convex theta _ _ T U Here).
      set (z := mix theta u (X (S r))) in *.
      enough (F (S r) z - F (S r) u <= (theta * D u (X (S r)) - D z (X r) + e (S r)) / rest) as Key.
      { replace (D u (X (S r)) / _) with (theta * D u (X (S r)) / rest) by (unfold theta; field;
          lra).
        lra. }
      apply le_div; [assumption |]. clearbody theta z.
      apply (Rmult_le_compat_l (rest + p (S r))) in Convex; [| lra].
      rewrite Rmult_plus_distr_l, <- !Rmult_assoc, (Rmult_comm _ (1 - theta)), <- Share in Convex.
      replace (_ * theta) with rest in Convex by lra.
      lra.
  Qed.
End Finite.

(** ** From (E) to a rate *)

Lemma below_the_mean f r : exists j, (j <= r)%nat /\ INR (S r) * f j <= sum (S r) f.
Proof.
  destruct (argmax_spec (S r) (fun j => - f j)) as [J E]. eexists. split; [apply J |].
  apply sum_at_least. intros i I. pose proof (largest_ge _ (fun j => - f j) i I). lra.
Qed.

Lemma every_kth b T k r : (0 < k)%nat -> (k * r <= T)%nat ->
  sum (S r) (fun j => b (T - k * j)%nat) <= span (fun t => Rabs (b t)) (T - k * r) (S (k * r)).
Proof.
  intros K. induction r; intros R.
  - rewrite Nat.mul_0_r. cbn. rewrite Nat.mul_0_r, Nat.add_0_r. apply Rplus_le_compat_l, Rle_abs.
  - change (sum (S (S r)) ?f) with (sum (S r) f + f (S r)). cbv beta.
    replace (S (k * S r)) with (k + S (k * r))%nat by lia. rewrite span_split.
    replace (T - k * S r + k)%nat with (T - k * r)%nat by lia. specialize (IHr ltac:(lia)).
    pose proof (sum_term k (fun i => Rabs (b (T - k * S r + i)%nat)) O
      (fun _ _ => Rabs_pos _) K) as One.
    cbv beta in One. rewrite Nat.add_0_r in One. pose proof (Rle_abs (b (T - k * S r)%nat)).
    unfold span at 1. lra.
Qed.

(** Some move of the window is good. *)
Lemma good_move {b} k c : (0 < k)%nat -> summable b -> 0 < c ->
  eventually (fun T => exists r, (2 * (k * r) <= T)%nat /\ b (T - k * r)%nat * INR T <= c).
Proof.
  intros K Sum C. assert (0 < INR k) by now apply lt_0_INR.
  late (in_the_window (small_tails Sum (c / (3 * INR k)) ltac:(apply Rdiv_lt_0_compat;
    lra))) (after 2).
  intros T Tail Two. destruct (halves T Two) as (N & h & (E & W & _) & Third).
  pose proof (Nat.div_mod h k ltac:(lia)). pose proof (Nat.mod_upper_bound h k ltac:(lia)).
  set (r := (h / k)%nat) in *.
  destruct (below_the_mean (fun j => b (T - k * j)%nat) r) as (j & J & Mean).
  exists j. split; [nia |]. pose proof (every_kth b T k r K ltac:(lia)).
  specialize (Tail (T - k * r)%nat ltac:(lia) (S (k * r))).
  assert (Few : INR (S r) * b (T - k * j)%nat <= c / (3 * INR k)) by lra.
  apply -> le_div in Few; [| lra].
  assert (INR h <= INR k * INR (S r)) by (rewrite <- mult_INR; apply le_INR; lia).
  pose proof (pos_INR T). destruct (Rle_dec (b (T - k * j)%nat) 0); nra.
Qed.

(** The errors of the window stay small, even times log T. *)
Lemma small_errors {e} c : negligible e -> 0 < c -> eventually (fun T =>
  forall t, (T <= 2 * t)%nat -> (t <= T)%nat -> e t <= c / (INR T * ln (INR T))).
Proof.
  intros [_ Small] C. destruct (exactly_steady (exactly_scale (-1) (-1))) as (k & K & Steady).
  pose proof (Rdiv_lt_0_compat _ _ C K) as Share.
  late (in_the_window (Small _ Share)) Steady (beyond 0) (log_beyond 0). intros T E S P L t W I.
  unfold Rdiv. rewrite <- border by assumption. specialize (E t W). destruct (S t W I).
  replace (c * _) with (c / k * (k * scale (-1) (-1) T)) by (field; lra). apply abs_between in E.
  nra.
Qed.

Lemma span_slides f s k : span f s k - span f (S s) k = f s - f (s + k)%nat.
Proof. rewrite <- span_telescopes. unfold span. now termwise i I. Qed.

Section LastIterate.
  Context {M n m C lambda x} (played : plays M n m C lambda x).
  Notation D := (divergence M n).
  Variables (k : nat) (F : nat -> vec -> R) (p e : vec) (u : vec).
  Hypotheses (period : (0 < k)%nat) (U : strategy n u) (errors : negligible e) (weights : steady p).
  Hypothesis shape : eventually (fun s => 0 < p s /\ convex n (F s) /\ F s u <= 0 /\
    forall z, strategy n z -> 0 <= F s z /\ F (s + k)%nat z <= F s z).
  Hypothesis descent : eventually (fun s => forall z, strategy n z ->
    p s * (F s (x s) - F s z) <= D z (x s) - D z (x (s + k)%nat) + e s).

  Lemma moves_summable : summable (fun s => p s * F s (x s)).
  Proof.
    apply (potential (fun s => span (fun t => D u (x t)) s k) _ _ (proj1 errors)).
    late (from_now_on (late_state played)) shape descent. intros s State (P & _ & Zero & Pos) Step.
    split; [apply sum_nonneg; intros; apply State; [lia | assumption] |].
    destruct (State s (le_n _)) as (_ & X & _), (Pos _ X). specialize (Step u U).
    rewrite span_slides, Rabs_pos_eq; nra.
  Qed.

  Lemma from_a_good_move : eventually (fun T => forall r, (2 * (k * r) <= T)%nat ->
    F T (x T) <= F (T - k * r)%nat (x (T - k * r)%nat)
      + sum r (fun j => e (T - k * S j)%nat / sum (S j) (fun i => p (T - k * i)%nat)) + e T / p T).
  Proof.
    late (in_the_window (late_state played)) (in_the_window shape) (in_the_window descent).
    intros T State Shape Step r R. set (s := fun j => (T - k * j)%nat).
    assert (W : forall j, (j <= r)%nat -> (T <= 2 * s j)%nat) by (unfold s; intros; nia).
    assert (Link : forall j, (j < r)%nat -> (s (S j) + k = s j)%nat) by (unfold s; intros; nia).
    eapply Rle_trans; [| eapply Rle_trans; [apply (inequality_E n D (fun j => F (s j))
      (fun j => x (s j)) (fun j => x (s j + k)%nat) (fun j => p (s j)) (fun j => e (s j))
      (late_mix played) r) with (u := x (s r)) |]].
    - unfold s. rewrite Nat.mul_0_r, Nat.sub_0_r. lra.
    - intros j J%W. destruct (Shape _ J) as (P & Convex & _). split; [assumption |].
      split; [now apply State |]. split; [assumption |]. intros z Z.
      split; [apply State; [lia | assumption] | now apply Step].
    - intros j J. split; [now rewrite Link |]. intros z Z. rewrite <- (Link j J).
      apply Shape; auto.
    - apply State; auto.
    - rewrite divergence_same. unfold s. rewrite Nat.mul_0_r, Nat.sub_0_r. lra.
  Qed.

  Theorem last_iterate : little_o (fun T => p T * F T (x T)) (fun T => / INR T).
  Proof.
    destruct weights as (K & Pos & Steady). intros c Small. set (d := c / (3 * K + 1)).
    assert (Share : 0 < d) by (apply Rdiv_lt_0_compat; lra).
    given (late_state played). given (log_beyond 1). given (after 2).
    late (good_move k d period moves_summable Share) (small_errors d errors Share)
         from_a_good_move Steady (in_the_window shape).
    intros T (r & R & Good) Error E Near Shape Two Log (_ & X & _). specialize (E r R).
    assert (Late : 0 < INR T) by (apply lt_0_INR; lia).
    destruct (Shape T ltac:(lia)) as (P & _ & _ & Nonneg), (Nonneg _ X) as [Above _].
    set (most := d / (INR T * ln (INR T))) in *.
    assert (Most : 0 < most) by (apply Rdiv_lt_0_compat; nra).
    assert (Paid :
      p T * sum r (fun j => e (T - k * S j)%nat / sum (S j) (fun i => p (T - k * i)%nat))
                   <= K * most * sum r (fun j => / INR (S j))).
    { rewrite !sum_times. apply sum_le. intros j J. set (ahead := sum (S j) _).
      assert (0 < INR (S j)) by (apply lt_0_INR; lia).
      assert (Long : INR (S j) * p T <= K * ahead).
      { unfold ahead. rewrite sum_times. apply sum_at_least. intros i I. apply Near; nia. }
      assert (Ahead : 0 < ahead) by nra. pose proof (Error (T - k * S j)%nat ltac:(nia) ltac:(lia)).
      unfold Rdiv. rewrite <- Rmult_assoc. apply le_div; [assumption |].
      replace (_ * INR (S j)) with (INR (S j) * p T * e (T - k * S j)%nat / ahead) by (field; lra).
      apply div_le; [assumption |]. assert (0 < INR (S j) * p T) by nra. nra. }
    assert (Harmonic : sum r (fun j => / INR (S j)) <= 2 * ln (INR T)).
    { pose proof (harmonic r). assert (ln (INR (S r)) <= ln (INR T)); [| lra].
      apply ln_le; [apply lt_0_INR | apply le_INR]; nia. }
    set (N := (T - k * r)%nat) in *. apply le_div in Good; [| assumption].
    assert (Start : p T * F N (x N) <= K * (d / INR T)).
    { destruct (Near N) as [_ Up]; [unfold N; lia .. |].
      pose proof (Rdiv_lt_0_compat _ _ Share Late).
      destruct (Rle_dec (F N (x N)) 0); nra. }
    assert (Total : most * ln (INR T) = d / INR T) by (unfold most; field; lra).
    pose proof (Error T ltac:(lia) (le_n _)). assert (p T * (e T / p T) = e T) by (field; lra).
    replace (c * _) with ((3 * K + 1) * (d / INR T)) by (unfold d; field; lra).
    assert (0 < K * most) by nra. rewrite Rabs_pos_eq by nra.
    apply (Rmult_le_compat_l (p T)) in E; [| lra]. rewrite <- Total in *. nra.
  Qed.
End LastIterate.

(** ** A game plus a negligible error *)

Section Perturbed.
  Context {M n m C lambda x} (played : plays M n m C lambda x).
  Variables A E : nat -> mat.
  Hypotheses (split : forall t i j, C t i j = A t i j + E t i j) (bounded_games : bounded n m C).
  Hypothesis squares : negligible (fun t => / lambda t ^ 2).
  Hypothesis drift : negligible (fun t => norm1 n m (E t) / lambda t).

  Lemma one_round : exists e, negligible e /\ eventually (fun t => forall z, strategy n z ->
    (gap n m (A t) (x t) - gap n m (A t) z) / lambda t
    <= divergence M n z (x t) - divergence M n z (x (S t)) + e t).
  Proof.
    destruct (late_descent played bounded_games) as (K & _ & Descent),
      (sizes played) as [Rows Columns].
    eexists. split;
      [exact (negligible_plus (negligible_times K squares) (negligible_times 4 drift)) |].
    late (late_state played) Descent. intros t (L%Rinv_0_lt_compat & X & _) Step z Z.
    specialize (Step z Z). pose proof (gap_split n m Rows Columns _ _ _ z Z (split t)).
    pose proof (gap_split n m Rows Columns _ _ _ _ X (split t)). unfold Rdiv in *. nra.
  Qed.

  Lemma rate_from_the_main_part :
    little_o (fun t => gap n m (A t) (x t) / lambda t) (fun t => / INR t) ->
      has_the_rate n m C lambda x.
  Proof.
    clear bounded_games squares. intros Main c Pos.
    destruct (sizes played) as [Rows Columns].
    late (late_state played) (o_plus Main (negligible_o (negligible_times 2 drift)) c Pos).
    intros t (L & X & _) [_ Small]%abs_between. rewrite Rabs_pos_eq by now apply gap_nonneg.
    pose proof (gap_split n m Rows Columns _ _ _ _ X (split t)).
    assert (B : (gap n m (A t) (x t) + 2 * norm1 n m (E t)) / lambda t <= c * / INR t) by lra.
    apply -> div_le in B; lra.
  Qed.
End Perturbed.

(** One game whose size is modulated, with a regular schedule that need not be monotone. *)
Theorem theorem_E M n m C lambda x (size : vec) A E a b alpha nu :
  plays M n m C lambda x -> bounded n m C ->
  (forall t i j, C t i j = size t * A i j + E t i j) ->
  regular size a b -> regular lambda alpha nu -> summable (fun t => / lambda t ^ 2) ->
  negligible (fun t => norm1 n m (E t) / lambda t) ->
  has_the_rate n m C lambda x.
Proof.
  intros Played Bounded Split Size%exactly_regular Regular%exactly_regular Squares Drift.
  destruct (sizes Played) as [Rows Columns], (optimal_exists n m Rows Columns A) as (u & U & Zero).
  pose proof (regular_negligible (exactly_squares Regular) Squares) as Small.
  set (main := fun t i j => size t * A i j).
  destruct (one_round Played main E Split Bounded Small Drift) as (e & Errors & Descent).
  pose proof (exactly_times Size (exactly_inverse Regular)) as Weights. destruct Size as [c Size].
  assert (Last : little_o (fun t => size t * / lambda t * gap n m A (x t)) (fun t => / INR t)).
  { apply (last_iterate Played 1 (fun _ => gap n m A) _ e u (le_n _) U Errors
      (exactly_steady Weights)).
    - destruct Weights as [d Weights]. late Weights. intros t [P _]. split; [assumption |].
      split; [intros theta z w T _ _; now apply gap_convex |]. split; [lra |].
      auto using gap_nonneg, Rle_refl.
    - late (late_state Played) Size Descent. intros t (_ & X & _) [P%Rlt_le _] Step z Z.
      specialize (Step z Z). unfold main in Step. rewrite !gap_scaled in Step by assumption.
      rewrite Nat.add_1_r. lra. }
  apply (rate_from_the_main_part Played main E Split Drift). intros d Pos.
  late (late_state Played) Size (Last d Pos). intros t (_ & X & _) [P%Rlt_le _].
  unfold main. rewrite gap_scaled by assumption. rewrite !abs_between. lra.
Qed.
