(** * Theorem 1 is false, for PGD and for Hedge

    Matching pennies is played in the rounds 1, 2, 4, 8, ..., and the zero game in all others. With
    lambda t = 100 t the learner moves too little to reach the equilibrium. Its gap keeps returning
    above 1/5, where the theorem says that it tends to 0. *)
From Theorycheck Require Export Methods Scales.

Definition pennies : mat := fun i j => if Nat.eq_dec i j then 1 else -1.
Definition switch t := if Nat.eq_dec t (2 ^ Nat.log2 t) then 1 else 0.
Definition games t : mat := fun i j => switch t * pennies i j.
Definition slow : vec := fun t => 100 * INR t.
Definition lopsided : vec := fun i => if Nat.eq_dec i 0 then 9 / 10 else 1 / 10.
Definition uniform : vec := fun _ => / 2.

Lemma switch_range t : 0 <= switch t <= 1.
Proof. unfold switch. destruct Nat.eq_dec; lra. Qed.

Lemma uniform_strategy : strategy 2 uniform.
Proof. unfold uniform. split; simpl; intros; lra. Qed.

Lemma uniform_optimal t : optimal 2 2 (games t) uniform.
Proof.
  apply (saddle 2 2 ltac:(lia) ltac:(lia) _ _ uniform 0 uniform_strategy uniform_strategy);
    intros [| [| k]] K; try lia; unfold loss, dot, games, pennies, uniform; simpl; lra.
Qed.

Lemma games_decomposable : decomposable 2 2 games 1 1.
Proof.
  assert (Zero : forall f : vec, (forall t, f t = 0) -> big_O f (decay 1)).
  { intros f F. apply O_le, always. intros t. rewrite F, Rabs_R0. apply Rlt_le, exp_pos. }
  split; [lra |]. split; [lra |]. exists games, (fun _ _ _ => 0), uniform, (fun _ => uniform), 4.
  split; [intros; lra |]. split; [apply uniform_strategy |]. split; [apply uniform_optimal |].
  split; [| split].
  - apply Zero. intros. apply dist1_same.
  - apply Zero. intros. unfold norm1. simpl. rewrite Rabs_R0. lra.
  - intros t. pose proof (switch_range t). unfold norm1, games, pennies. simpl. no_abs; lra.
Qed.

Lemma slow_admissible : assumption_1 slow 1 1.
Proof.
  assert (Slow : exactly slow 1 0).
  { exists (Rabs (ln 100)). late (beyond 0). intros t T. unfold slow, height.
    rewrite ln_mult by lra. split; [lra | right; f_equal; lra]. }
  pose proof (exactly_inverse Slow) as Step. split; [| split].
  - intros B%(summable_below Step). unfold below in B. lra.
  - apply (summable_O (exactly_O (exactly_squares Slow))), negligible_scale. left. lra.
  - eapply summable_O; [apply (exactly_O (exactly_times (exactly_decay _) Step)) |].
    apply negligible_scale. left. rewrite Rmin_left; lra.
Qed.

(** The steps that are still to come, in the rounds that count. *)
Definition ahead t := 2 / INR (2 ^ Nat.log2_up t).

Lemma power_pos k : 0 < INR (2 ^ k).
Proof. apply lt_0_INR. pose proof (Nat.pow_nonzero 2 k). lia. Qed.

Lemma ahead_pays t : switch t / INR t <= ahead t - ahead (S t).
Proof.
  unfold switch, ahead. destruct Nat.eq_dec as [E | _].
  - set (k := Nat.log2 t) in *. rewrite E, Nat.log2_up_pow2, Nat.log2_up_succ_pow2 by lia.
    pose proof (power_pos k). rewrite Nat.pow_succ_r', mult_INR. simpl (INR 2). right. field. lra.
  - assert (/ INR (2 ^ Nat.log2_up (S t)) <= / INR (2 ^ Nat.log2_up t)); [| lra].
    apply Rinv_le_contravar; [apply power_pos |].
    apply le_INR, Nat.pow_le_mono_r, Nat.log2_up_le_mono; lia.
Qed.

Section Stalling.
  Variables (M : mirror_map) (x y : nat -> vec).
  Hypotheses (convex : strongly_convex M (/ 2)) (Run : run M 2 2 games slow 1 x y).
  Hypotheses (Smooth : forall t, (1 <= t)%nat -> smooth_at M 2 (x t)) (Start : x 1%nat = lopsided).

  Lemma travel t : (1 <= t)%nat -> dist1 2 (x t) lopsided <= 8 / 100 * (2 - ahead t).
  Proof.
    intros T. induction T as [| t T IH].
    - rewrite Start, dist1_same. unfold ahead. simpl. lra.
    - destruct (proj2 Run t T) as (L & [Y _] & Step). assert (0 < INR t) by now apply lt_0_INR.
      assert (Move : dist1 2 (x (S t)) (x t) <= INR 2 ^ 2 * switch t / / 2 / slow t).
      { apply (lemma_4 M _ 2 convex _ (loss 2 (games t) (y t))); eauto using run_strategy.
        intros i I. apply dot_abs; [assumption |]. intros j J. pose proof (switch_range t).
        unfold games, pennies. destruct Nat.eq_dec; no_abs; lra. }
      replace (_ / slow t) with (8 / 100 * (switch t / INR t)) in Move
        by (unfold slow; simpl; field; lra).
      pose proof (ahead_pays t). pose proof (dist1_triangle 2 (x (S t)) (x t) lopsided). lra.
  Qed.

  Theorem gap_returns k : 1 / 5 < gap 2 2 (games (2 ^ k)) (x (2 ^ k)%nat).
  Proof.
    assert (T : (1 <= 2 ^ k)%nat) by (pose proof (Nat.pow_nonzero 2 k); lia).
    assert (On : switch (2 ^ k) = 1)
      by (unfold switch; rewrite Nat.log2_pow2 by lia; now destruct Nat.eq_dec).
    pose proof (travel _ T) as Near. destruct (uniform_optimal (2 ^ k)) as [_ Value].
    assert (0 < ahead (2 ^ k)) by (apply Rdiv_lt_0_compat; [lra | apply power_pos]).
    pose proof (column_le_worst 2 2 (games (2 ^ k)) (x (2 ^ k)%nat) O ltac:(lia)) as First.
    assert (worst 2 2 (games (2 ^ k)) uniform <= 0).
    { apply largest_le; [lia |].
      intros [| [| j]] J; try lia; unfold dot, games, pennies, uniform; simpl; lra. }
    unfold gap in *. unfold dot, games at 1, pennies in First. rewrite On in First.
    unfold dist1, lopsided in Near. cbn [sum] in Near, First.
    destruct (Nat.eq_dec 0 0), (Nat.eq_dec 1 0); try lia. no_abs; lra.
  Qed.

  Corollary no_rate : ~ has_the_rate 2 2 games slow x.
  Proof.
    intros Rate. destruct (Rate (1 / 500) ltac:(lra)) as [N Small].
    specialize (Small (2 ^ N)%nat (Nat.lt_le_incl _ _ (Nat.pow_gt_lin_r 2 N ltac:(lia)))).
    pose proof (gap_returns N). pose proof (power_pos N). cbv beta in Small.
    replace (slow _ / _) with 100 in Small by (unfold slow; field; lra). no_abs; lra.
  Qed.
End Stalling.

Lemma lopsided_interior : strategy 2 lopsided /\ interior 2 lopsided.
Proof. unfold lopsided. repeat split; [| simpl; lra |]; intros i I; destruct Nat.eq_dec; lra. Qed.

Lemma slow_pos t : (1 <= t)%nat -> 0 < slow t.
Proof. intros T%lt_0_INR. unfold slow. lra. Qed.

Theorem theorem_1_fails_for_pgd : ~ theorem_1 pgd.
Proof.
  destruct lopsided_interior as [X Inside].
  destruct (pgd_run_exists 2 2 games slow 1 lopsided ltac:(lia) X slow_pos) as
    (x & y & Run & Start).
  intros Claim. apply (no_rate pgd x y); try easy.
  - split; [lra |]. split; [constructor |]. intros w W S. split; [now apply pgd_convex |].
    intros a _. pose proof (pow2_ge_0 (a - w)). unfold bregman. simpl in *. lra.
  - apply (Claim _ _ _ 1 1 _ _ y games_decomposable slow_admissible Run). now rewrite Start.
Qed.

Theorem theorem_1_fails_for_hedge : ~ theorem_1 hedge.
Proof.
  destruct lopsided_interior as [X Inside].
  destruct (hedge_run_exists 2 2 games slow 1 lopsided ltac:(lia) X slow_pos Inside)
    as (x & y & Run & Start).
  rewrite <- Start in Inside. intros Claim. apply (no_rate hedge x y hedge_convex Run); try easy.
  - exact (hedge_stays_inside _ _ _ _ _ _ _ Run Inside).
  - exact (Claim _ _ _ 1 1 _ _ y games_decomposable slow_admissible Run Inside).
Qed.
