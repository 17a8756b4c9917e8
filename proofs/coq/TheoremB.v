(** * Theorem B: fixed, scaled and periodic games, with a regular and monotone schedule *)
From Theorycheck Require Export TheoremE.

Lemma steady_one : steady (fun _ => 1).
Proof. exists 1. split; [lra |]. apply always. intros. lra. Qed.

(** The argument needs only that no gap in [A] is larger [k] rounds later. *)
Section Falling.
  Context {M n m C lambda x} (played : plays M n m C lambda x).
  Variables (A E : nat -> mat) (k : nat) (u : vec).
  Hypotheses (split : forall t i j, C t i j = A t i j + E t i j) (period : (0 < k)%nat).
  Hypotheses (bounded_games : bounded n m C) (bounded_main : bounded n m A).
  Hypotheses (rising : monotone lambda) (squares : negligible (fun t => / lambda t ^ 2)).
  Hypothesis drift : negligible (fun t => norm1 n m (E t) / lambda t).
  Hypothesis U : strategy n u.
  Hypothesis falling : eventually (fun t => gap n m (A t) u = 0 /\
    forall z, strategy n z -> gap n m (A (t + k)%nat) z <= gap n m (A t) z).

  (** The gaps of one period, weighted by their steps. *)
  Let F s z := span (fun t => gap n m (A t) z / lambda t) s k.

  Lemma shorter_steps : eventually (fun s => forall t, (s <= t)%nat ->
    0 < / lambda t <= / lambda s).
  Proof.
    late (late_positive played) (monotone_later rising). intros s L Later t T%Later.
    split; [apply Rinv_0_lt_compat; lra | now apply Rinv_le_contravar].
  Qed.

  Lemma within_a_period : exists c, 0 <= c /\ eventually (fun s => forall i, (i <= k)%nat ->
    dist1 n (x s) (x (s + i)%nat) <= c * / lambda s).
  Proof.
    destruct (late_move played bounded_games) as (c & Pos & Move). pose proof (pos_INR k).
    exists (INR k * c). split; [nra |]. late (from_now_on Move) shorter_steps. intros s Moves Steps.
    assert (Sum : forall i, dist1 n (x s) (x (s + i)%nat) <= INR i * (c * / lambda s)).
    { induction i; [rewrite Nat.add_0_r, dist1_same; simpl; lra |]. rewrite Nat.add_succ_r, S_INR.
      specialize (Moves (s + i)%nat ltac:(lia)). specialize (Steps (s + i)%nat ltac:(lia)).
      pose proof (dist1_triangle n (x s) (x (s + i)%nat) (x (S (s + i)))).
      rewrite dist1_sym in Moves. unfold Rdiv in Moves. nra. }
    intros i I%le_INR. specialize (Sum i). destruct (Steps s (le_n _)).
    assert (0 <= c * / lambda s) by nra. nra.
  Qed.

  Lemma period_descent : exists e, negligible e /\ eventually (fun s => forall z, strategy n z ->
    1 * (F s (x s) - F s z) <= divergence M n z (x s) - divergence M n z (x (s + k)%nat) + e s).
  Proof.
    destruct (one_round played A E split bounded_games squares drift) as (e & Errors & Descent).
    destruct within_a_period as (c & Pos & Near), bounded_main as (G & _ & Norm).
    exists (fun s => span e s k + INR k * (G * c) * / lambda s ^ 2).
    split; [apply negligible_plus; [now apply negligible_span | now apply negligible_times] |].
    late (from_now_on Descent) Near (from_now_on Norm) shorter_steps.
    intros s Step Close Small Steps z Z.
    rewrite <- (span_telescopes (fun t => divergence M n z (x t))), Rmult_assoc, <- sum_const.
    unfold F, span. termwise i I. set (t := (s + i)%nat).
    assert (T : (s <= t)%nat) by (unfold t; lia).
    specialize (Step t T z Z). specialize (Close i ltac:(lia)). fold t in Close.
    pose proof (gap_lipschitz n m (proj2 (sizes played)) (A t) (x s) (x t)) as Lip.
    specialize (Small t T). apply abs_between in Small. destruct (Steps t T).
    pose proof (norm1_nonneg n m (A t)). pose proof (dist1_nonneg n (x s) (x t)).
    assert (Lag : 0 <= norm1 n m (A t) * dist1 n (x s) (x t) <= G * (c * / lambda s)) by (split;
      nra).
    rewrite <- (pow_inv (lambda s)). fold (divergence M n z (x t)) (divergence M n z (x (S t))).
    unfold Rdiv in *. nra.
  Qed.

  Theorem falling_games : has_the_rate n m C lambda x.
  Proof.
    destruct period_descent as (e & Errors & Descent), (sizes played) as [Rows Columns].
    pose proof (gap_nonneg n m Rows Columns) as Nonneg.
    assert (Last : little_o (fun s => 1 * F s (x s)) (fun s => / INR s)).
    { apply (last_iterate played k F _ e u period U Errors steady_one); [| assumption].
      late (from_now_on falling) (from_now_on shorter_steps). intros s Falls Steps.
      assert (Step : forall i, 0 < / lambda (s + i)%nat) by (intros; apply (Steps s); lia).
      split; [lra |]. unfold F, span, Rdiv. repeat split.
      - intros theta z w T _ _. termwise i I. specialize (Step i).
        pose proof (gap_convex n m Columns (A (s + i)%nat) theta z w T). nra.
      - rewrite <- (Rmult_0_r (INR k)). apply sum_at_most. intros i I.
        destruct (Falls (s + i)%nat) as [-> _]; [lia | lra].
      - apply sum_nonneg. intros. apply Rmult_le_pos; auto using Rlt_le.
      - apply sum_le. intros i I. replace (s + k + i)%nat with (s + i + k)%nat by lia.
        apply Rmult_le_compat; auto; [apply Rlt_le, (Steps s) | apply Falls | apply Steps];
          auto; lia. }
    apply (rate_from_the_main_part played A E split drift). refine (O_o_trans (O_le _ _ _) Last).
    late (late_state played) shorter_steps. intros s (_ & X & _) Steps.
    assert (Terms : forall i, 0 <= gap n m (A (s + i)%nat) (x s) / lambda (s + i)%nat)
      by (intros; apply Rmult_le_pos; [auto | apply Rlt_le, Steps; lia]).
    rewrite Rmult_1_l. eapply Rle_trans; [| apply (sum_term k _ O (fun i _ => Terms i) period)].
    specialize (Terms O). cbv beta. rewrite Nat.add_0_r in *. rewrite Rabs_pos_eq; lra.
  Qed.
End Falling.

Lemma norm1_scaled n m a A : norm1 n m (fun i j => a * A i j) = Rabs a * norm1 n m A.
Proof. unfold norm1. termwise i I. termwise j J. apply Rabs_mult. Qed.

(** The game [A (t mod k)] times a [size] that does not rise, plus an error. A fixed game has
    [k = 1], and one that is not scaled has [size t = 1]. *)
Theorem scaled_periodic_games M n m C lambda x k (size : vec) (A E : nat -> mat) u :
  plays M n m C lambda x -> (0 < k)%nat ->
  (forall t i j, C t i j = size t * A (t mod k)%nat i j + E t i j) ->
  (forall r, (r < k)%nat -> optimal n m (A r) u) ->
  eventually (fun t => 0 <= size (S t) <= size t) -> bounded n m E -> monotone lambda ->
  negligible (fun t => / lambda t ^ 2) -> negligible (fun t => norm1 n m (E t) / lambda t) ->
  has_the_rate n m C lambda x.
Proof.
  intros Played K Split Common Size Errors Rising Squares Drift.
  destruct (sizes Played) as [Rows Columns].
  set (main := fun t i j => size t * A (t mod k)%nat i j).
  assert (Residue : forall t, (t mod k < k)%nat) by (intros; apply Nat.mod_upper_bound; lia).
  assert (Later : eventually (fun s => forall t, (s <= t)%nat -> 0 <= size t <= size s)).
  { late (from_now_on Size). intros s H t T. pose proof (H s (le_n _)).
    induction T as [| t T IH]; [| specialize (H t T)]; lra. }
  assert (Main : bounded n m main).
  { destruct Later as [N H]. apply (O_by (size N * largest k (fun r => norm1 n m (A r)))).
    exists N. intros t T%(H N (le_n _)). split; [lra |]. unfold main.
    rewrite Rabs_pos_eq, norm1_scaled, Rabs_pos_eq by (apply norm1_nonneg || lra).
    pose proof (largest_ge k (fun r => norm1 n m (A r)) _ (Residue t)).
    pose proof (norm1_nonneg n m (A (t mod k)%nat)). cbv beta in *. nra. }
  apply (falling_games Played main E k u); auto; [| apply (Common O K) |].
  - refine (O_trans (O_le _ _ _) (O_plus Main Errors)). apply always. intros t.
    rewrite Rabs_pos_eq by apply norm1_nonneg. apply norm1_split, Split.
  - late Later. intros t H. destruct (H t (le_n _)), (H (t + k)%nat ltac:(lia)). unfold main.
    destruct (Common _ (Residue t)) as [U Zero]. split; [rewrite gap_scaled, Zero; auto; lra |].
    intros z Z. replace ((t + k) mod k)%nat with (t mod k)%nat
      by (rewrite <- (Nat.mod_add t 1 k) by lia; f_equal; lia).
    rewrite !gap_scaled by assumption. apply Rmult_le_compat_r; auto using gap_nonneg.
Qed.

(** The same under the paper's Assumption 1. *)
Theorem theorem_B M n m C lambda x k (size : vec) (A E : nat -> mat) u eps alpha nu :
  plays M n m C lambda x -> (0 < k)%nat ->
  (forall t i j, C t i j = size t * A (t mod k)%nat i j + E t i j) ->
  (forall r, (r < k)%nat -> optimal n m (A r) u) ->
  eventually (fun t => 0 <= size (S t) <= size t) ->
  0 < eps -> big_O (fun t => norm1 n m (E t)) (decay eps) ->
  assumption_1 lambda eps eps -> regular lambda alpha nu -> monotone lambda ->
  has_the_rate n m C lambda x.
Proof.
  intros Played K Split Common Size Eps Small (_ & Squares & Drift) Regular%exactly_regular Rising.
  rewrite Rmin_left in Drift by lra.
  apply (scaled_periodic_games M n m C lambda x k size A E u); auto.
  - exact (o_O (O_o_trans Small (decay_vanishes eps Eps))).
  - exact (regular_negligible (exactly_squares Regular) Squares).
  - apply (negligible_O (O_over lambda (late_positive Played) Small)).
    exact (regular_negligible (exactly_times (exactly_decay eps) (exactly_inverse Regular)) Drift).
Qed.
