(** * One mirror step: Lemma 1 and Lemma 4, for any strongly convex psi *)
From Theorycheck Require Export Sequences Values.

Lemma derivable_sum n (f : nat -> R -> R) (d : vec) s :
  (forall i, (i < n)%nat -> derivable_pt_lim (f i) s (d i)) ->
  derivable_pt_lim (fun r => sum n (fun i => f i r)) s (sum n d).
Proof.
  induction n; intros H; [apply derivable_pt_lim_const |].
  apply (derivable_pt_lim_plus (fun r => sum n (fun i => f i r)) (f n)); auto.
Qed.

Lemma derivable_affine a b s : derivable_pt_lim (fun r => a + b * r) s b.
Proof.
  intros e E. exists (mkposreal 1 Rlt_0_1). intros h H _.
  replace (_ - b) with 0 by (field; assumption). now rewrite Rabs_R0.
Qed.

Lemma slope_at_a_minimum f d :
  derivable_pt_lim f 0 d -> (forall r, 0 <= r <= 1 -> f 0 <= f r) -> 0 <= d.
Proof.
  intros D Least. apply Rnot_lt_le. intros Falls. destruct (D (- d)) as [[w W] Near]; [lra |].
  simpl in Near. set (h := Rmin (w / 2) 1).
  assert (H : 0 < h <= 1 /\ h < w) by (unfold h, Rmin; destruct Rle_dec; lra).
  specialize (Near h ltac:(lra) ltac:(no_abs; lra)). rewrite Rplus_0_l in Near.
  assert (0 <= (f h - f 0) / h) by (specialize (Least h); apply le_div; lra). no_abs; lra.
Qed.

Section Step.
  Variables (M : mirror_map) (sigma : R) (n : nat).
  Hypothesis convex : strongly_convex M sigma.
  Notation D := (divergence M n).

  Lemma divergence_same x : D x x = 0.
  Proof. rewrite <- (Rmult_0_r (INR n)), <- sum_const. termwise i I. unfold bregman. ring. Qed.

  Lemma divergence_strong u x : strategy n u -> strategy n x -> smooth_at M n x ->
    sigma / 2 * dist2 n u x ^ 2 <= D u x.
  Proof.
    intros U X S. rewrite dist2_squared. termwise i I. apply convex; eauto using strategy_weight.
  Qed.

  Lemma divergence_nonneg u x : strategy n u -> strategy n x -> smooth_at M n x -> 0 <= D u x.
  Proof.
    intros U X S. pose proof (divergence_strong u x U X S).
    pose proof (pow2_ge_0 (dist2 n u x)). destruct convex. nra.
  Qed.

  (** D is convex in its first argument, and vanishes at the second. *)
  Lemma divergence_mix theta u x : 0 <= theta <= 1 -> strategy n u -> strategy n x ->
    D (mix theta u x) x <= theta * D u x.
  Proof.
    intros T U X. destruct convex as (Pos & Inside & Strong). termwise i I. unfold mix.
    pose proof (strategy_weight n u i U I) as A. pose proof (strategy_weight n x i X I) as W.
    set (a := u i) in *. set (w := x i) in *. clearbody a w.
    assert (Cases : theta = 0 \/ theta = 1 \/ a = w \/ (0 < theta < 1 /\ (a < w \/ w < a))) by lra.
    destruct Cases as [-> | [-> | [-> | Between]]].
    - replace (0 * a + _) with w by ring. unfold bregman. lra.
    - replace (1 * a + _) with a by ring. lra.
    - replace (theta * w + _) with w by ring. unfold bregman. lra.
    - set (z := theta * a + (1 - theta) * w).
      assert (Z : 0 < z < 1) by (unfold z; destruct Between as [? []]; split; nra).
      assert (Tangent : forall b, 0 <= b <= 1 -> 0 <= bregman M b z).
      { intros b B. pose proof (pow2_ge_0 (b - z)).
        apply (Strong z ltac:(lra) (Inside z Z)) in B. nra. }
      replace (bregman M z w)
        with (theta * bregman M a w - theta * bregman M a z - (1 - theta) * bregman M w z)
        by (unfold bregman, z; ring).
      pose proof (Tangent a A). pose proof (Tangent w W). nra.
  Qed.

  Section Next.
    Variables (lambda : R) (g x next : vec).
    Hypotheses (positive : 0 < lambda) (X : strategy n x) (smooth_x : smooth_at M n x).
    Hypotheses (step : mirror_step M n lambda g x next) (smooth_next : smooth_at M n next).

    (** The cost does not fall from [next] towards [u]. *)
    Lemma three_points u : strategy n u ->
      dot n g next - dot n g u <= lambda * (D u x - D u next - D next x).
    Proof.
      intros U. destruct step as [N Least].
      set (pull := fun i => g i - lambda * slope M (x i)).
      set (cost := fun i r => (pull i * next i + pull i * (u i - next i) * r)
                              + lambda * psi M (next i + (u i - next i) * r)).
      set (rate := fun i => pull i * (u i - next i)
                            + lambda * (slope M (next i) * (u i - next i))).
      enough (0 <= sum n rate).
      { enough (sum n rate = lambda * (D u x - D u next - D next x) - dot n g next + dot n g u)
          by lra.
        termwise i I. unfold rate, pull, bregman. ring. }
      apply (slope_at_a_minimum (fun r => sum n (fun i => cost i r))).
      - apply derivable_sum. intros i I.
        apply derivable_pt_lim_plus; [apply derivable_affine | apply derivable_pt_lim_scal].
        apply (derivable_pt_lim_comp _ (psi M)); [apply derivable_affine |].
        rewrite Rmult_0_r, Rplus_0_r. apply convex; eauto using strategy_weight.
      - intros r R. specialize (Least _ (mix_strategy n r u next R U N)). cbv beta in Least.
        enough (sum n (fun i => cost i r) - sum n (fun i => cost i 0)
                = dot n g (mix r u next) + lambda * D (mix r u next) x
                  - dot n g next - lambda * D next x) by lra.
        termwise i I. unfold cost, pull, bregman.
        replace (mix r u next i) with (next i + (u i - next i) * r) by (unfold mix; ring).
        rewrite !Rmult_0_r, !Rplus_0_r. ring.
    Qed.

    (** Lemma 1, with K = |g|^2 / (2 sigma). *)
    Theorem lemma_1 u : strategy n u ->
      (dot n g x - dot n g u) / lambda
      <= D u x - D u next + dot n g g / (2 * sigma) / lambda ^ 2.
    Proof.
      intros U. pose proof (three_points u U). destruct convex as [Pos _].
      pose proof (divergence_strong next x (proj1 step) X smooth_x).
      assert (Young : dot n g x - dot n g next
                      <= / (2 * sigma * lambda) * dot n g g
                         + lambda * (sigma / 2 * dist2 n next x ^ 2)).
      { rewrite dist2_squared. termwise i I.
        assert (0 <= (g i + sigma * lambda * (next i - x i)) ^ 2 / (2 * sigma * lambda)) as Square
          by (apply le_div; [nra | rewrite Rmult_0_l; apply pow2_ge_0]).
        apply Rminus_le, Ropp_le_cancel. rewrite Ropp_0.
        eapply Rle_trans; [apply Square | right; field; lra]. }
      apply div_le; [assumption |].
      replace (_ * lambda) with (lambda * (D u x - D u next) + / (2 * sigma * lambda) * dot n g g)
        by (field; lra).
      nra.
    Qed.

    (** Lemma 4: a step moves the strategy by at most a constant times its size. *)
    Theorem lemma_4 G : (forall i, (i < n)%nat -> Rabs (g i) <= G) ->
      dist1 n next x <= INR n ^ 2 * G / sigma / lambda.
    Proof.
      intros Bounded. pose proof (three_points x X) as Three. rewrite divergence_same in Three.
      destruct convex as [Pos _], step as [N _].
      pose proof (divergence_strong next x N X smooth_x) as Out.
      pose proof (divergence_strong x next X N smooth_next) as Back.
      replace (dist2 n x next) with (dist2 n next x) in Back
        by (unfold dist2; f_equal; termwise i I; ring).
      pose proof (dot_lipschitz n g x next G Bounded) as Gain. rewrite dist1_sym in Gain.
      pose proof (dist1_dist2 n next x). pose proof (dist1_nonneg n next x).
      assert (0 <= G) by (pose proof (Bounded O (strategy_size n x X)); no_abs; lra).
      set (d := dist1 n next x) in *. set (h := dist2 n next x) in *.
      assert (lambda * sigma * h ^ 2 <= G * d) by nra. assert (d ^ 2 <= INR n ^ 2 * h ^ 2) by nra.
      assert (0 < lambda * sigma) by nra. pose proof (pow2_ge_0 (INR n)).
      assert (Key : d * (d * (lambda * sigma)) <= d * (INR n ^ 2 * G)) by nra.
      apply le_div, le_div; [assumption .. |].
      destruct (Req_dec d 0) as [-> | Moved]; [nra |]. apply Rmult_le_reg_l in Key; lra.
    Qed.
  End Next.
End Step.

(** ** What holds late in a run *)

Section Late.
  Context {M n m C lambda x} (played : plays M n m C lambda x).
  Notation D := (divergence M n).

  Lemma sizes : (0 < n)%nat /\ (0 < m)%nat.
  Proof.
    destruct played as (_ & first & y & _ & [X Run] & _).
    destruct (Run first (le_n _)) as (_ & [Y _] & _). eauto using strategy_size.
  Qed.

  Lemma run_strategy first y t : run M n m C lambda first x y -> (first <= t)%nat ->
    strategy n (x t).
  Proof. intros [X Run] [| s S]; [assumption | apply (Run s S)]. Qed.

  Lemma late_state : eventually (fun t =>
    0 < lambda t /\ strategy n (x t) /\ forall u, strategy n u -> 0 <= D u (x t)).
  Proof.
    destruct played as (sigma & first & y & Convex & Run & Smooth). exists first. intros t T.
    pose proof (run_strategy first y t Run T). split; [now apply Run |].
    eauto using divergence_nonneg.
  Qed.

  Lemma late_mix theta u z : 0 <= theta <= 1 -> strategy n u -> strategy n z ->
    D (mix theta u z) z <= theta * D u z.
  Proof. destruct played as (sigma & _ & _ & Convex & _). now apply (divergence_mix M sigma). Qed.

  Hypothesis bounded_games : bounded n m C.

  Lemma late_norm : exists G, 0 < G /\ eventually (fun t => norm1 n m (C t) <= G).
  Proof.
    destruct bounded_games as (G & Pos & H). exists G. split; [assumption |].
    late H. intros t B%abs_between. lra.
  Qed.

  Lemma late_descent : exists K, 0 < K /\ eventually (fun t => forall u, strategy n u ->
    (gap n m (C t) (x t) - gap n m (C t) u) / lambda t
    <= D u (x t) - D u (x (S t)) + K * / lambda t ^ 2).
  Proof.
    destruct late_norm as (G & Pos & Norm), sizes as [Rows%lt_0_INR Columns].
    destruct played as (sigma & first & y & Convex & Run & Smooth). pose proof (proj1 Convex).
    exists (INR n * G ^ 2 / (2 * sigma)).
    split; [apply Rdiv_lt_0_compat; [apply Rmult_lt_0_compat |]; nra |].
    late (after first) Norm. intros t T B u U. destruct (proj2 Run t T) as (L & Best & Step).
    pose proof (lemma_1 M sigma n Convex _ _ _ _ L (run_strategy _ _ t Run T) (Smooth t T) Step
                  (Smooth (S t) ltac:(lia)) u U) as One.
    pose proof (subgradient n m Columns _ _ _ u Best). set (g := loss m (C t) (y t)) in *.
    assert (dot n g g <= INR n * G ^ 2).
    { apply sum_at_most. intros i I.
      pose proof (loss_bounded n m (C t) (y t) i (proj1 Best) I) as Small.
      fold g in Small. apply abs_between in Small. nra. }
    assert (0 < / lambda t) by auto with real.
    assert (0 < / (2 * sigma) * / lambda t ^ 2)
      by (apply Rmult_lt_0_compat; apply Rinv_0_lt_compat; nra).
    unfold Rdiv in *. nra.
  Qed.

  Lemma late_move :
    exists c, 0 <= c /\ eventually (fun t => dist1 n (x (S t)) (x t) <= c / lambda t).
  Proof.
    destruct late_norm as (G & Pos & Norm).
    destruct played as (sigma & first & y & Convex & Run & Smooth). pose proof (proj1 Convex).
    exists (INR n ^ 2 * G / sigma). split; [apply le_div; nra |].
    late (after first) Norm. intros t T B. destruct (proj2 Run t T) as (L & [Y _] & Step).
    apply (lemma_4 M sigma n Convex _ (loss m (C t) (y t))); eauto using run_strategy.
    intros i I. pose proof (loss_bounded n m (C t) (y t) i Y I). lra.
  Qed.
End Late.
