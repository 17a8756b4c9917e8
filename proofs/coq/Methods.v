(** * PGD and Hedge: they meet (S), their steps exist, and so do their runs *)
From Theorycheck Require Export OneStep.

(** ** Projected gradient descent *)

Lemma pgd_convex : strongly_convex pgd 1.
Proof.
  split; [lra |]. split; [constructor |]. intros w _ _.
  split; [| intros; unfold bregman; simpl; lra].
  intros e E. exists (mkposreal e E). intros h H Small. cbn [psi slope pgd pos] in *.
  replace (_ - w) with (h / 2) by (field; assumption). no_abs; lra.
Qed.

Lemma pgd_divergence n u x : divergence pgd n u x = / 2 * dist2 n u x ^ 2.
Proof. rewrite dist2_squared. termwise i I. unfold bregman. simpl. field. Qed.

Lemma pgd_plays n m C lambda first x y : run pgd n m C lambda first x y -> plays pgd n m C lambda x.
Proof. intros Run. exists 1, first, y. split; [apply pgd_convex |]. now split. Qed.

(** The projection of [z] on the strategies cuts off all that lies below a threshold. *)
Lemma threshold n (z : vec) : (0 < n)%nat -> { level | sum n (fun i => Rmax 0 (z i - level)) = 1 }.
Proof.
  intros N. set (lack := fun level => 1 - sum n (fun i => Rmax 0 (z i - level))).
  pose proof (largest_ge n z) as Top.
  destruct (IVT_cor lack (z O - 1) (largest n z)) as (level & _ & E).
  - apply (lipschitz_continuous _ (INR n)). intros r s. unfold lack.
    enough (sum n (fun i => Rmax 0 (z i - s)) - sum n (fun i => Rmax 0 (z i - r))
            <= INR n * Rabs (r - s)) by lra.
    rewrite sum_minus. apply sum_at_most. intros. no_max; no_abs; lra.
  - specialize (Top O N). lra.
  - assert (lack (z O - 1) <= 0).
    { pose proof (sum_term n (fun i => Rmax 0 (z i - (z O - 1))) O
        (fun _ _ => Rmax_l _ _) N) as One.
      cbv beta in One. pose proof (Rmax_r 0 (z O - (z O - 1))). unfold lack. lra. }
    assert (sum n (fun i => Rmax 0 (z i - largest n z)) <= INR n * 0)
      by (apply sum_at_most; intros i I%Top; no_max; lra).
    unfold lack at 2. nra.
  - exists level. unfold lack in E. lra.
Qed.

Definition pgd_next n (N : (0 < n)%nat) lambda (g x : vec) : vec :=
  let z i := x i - g i / lambda in fun i => Rmax 0 (z i - proj1_sig (threshold n z N)).

Theorem pgd_is_the_mirror_step n N lambda g x : 0 < lambda ->
  mirror_step pgd n lambda g x (pgd_next n N lambda g x).
Proof.
  intros L. unfold pgd_next. destruct threshold as [level Total]. cbn [proj1_sig].
  set (next := fun i => Rmax _ _) in *. split; [split; [intros; apply Rmax_l | assumption] |].
  intros u [U One].
  enough (dot n g next + lambda * divergence pgd n next x + lambda * level * sum n next
          <= dot n g u + lambda * divergence pgd n u x + lambda * level * sum n u)
    by (rewrite Total, One in *; lra).
  termwise i I. specialize (U i I). unfold next, bregman. cbn [psi slope pgd].
  set (h := g i / lambda). replace (g i) with (lambda * h) by (unfold h; field; lra).
  rewrite !Rmult_assoc, <- !Rmult_plus_distr_l. apply Rmult_le_compat_l; [lra |].
  pose proof (pow2_ge_0 (u i - (x i - h - level))). no_max; nra.
Qed.

(** ** Hedge *)

Lemma hedge_bregman a w : bregman hedge a w = a * (ln a - ln w) - a + w.
Proof. unfold bregman. simpl. ring. Qed.

Lemma hellinger a w : 0 <= a <= 1 -> 0 < w <= 1 -> (a - w) ^ 2 / 4 <= bregman hedge a w.
Proof.
  intros [[A | <-] A1] [W W1]; rewrite hedge_bregman; [| nra].
  assert (Root : forall b, 0 < b <= 1 -> exists r, 0 < r <= 1 /\ b = r * r).
  { intros b B. exists (sqrt b). pose proof (sqrt_lt_R0 b). pose proof (sqrt_sqrt b). nra. }
  destruct (Root a) as (r & R & ->), (Root w) as (s & S & ->); [lra .. |].
  rewrite !ln_mult by lra. assert (Tangent : (ln s - ln r) * r <= s - r)
    by (apply le_div, ln_tangent; lra).
  assert ((r + s) ^ 2 <= 4) by nra. pose proof (pow2_ge_0 (r - s)).
  apply Rle_trans with ((r - s) ^ 2); [| nra].
  replace (_ / 4) with ((r - s) ^ 2 * (r + s) ^ 2 / 4) by field. nra.
Qed.

Lemma hedge_convex : strongly_convex hedge (/ 2).
Proof.
  split; [lra |]. split; [simpl; tauto |]. intros w W Pos. simpl in Pos. split.
  - cbn [psi slope hedge]. replace (ln w + 1) with (1 * ln w + w * / w) by (field; lra).
    apply (derivable_pt_lim_mult id ln);
      [apply derivable_pt_lim_id | now apply derivable_pt_lim_ln].
  - intros a A. pose proof (hellinger a w A ltac:(lra)). lra.
Qed.

Definition hedge_total n lambda (g x : vec) := dot n (fun i => exp (- g i / lambda)) x.
Definition hedge_next n lambda (g x : vec) : vec :=
  fun i => / hedge_total n lambda g x * (exp (- g i / lambda) * x i).

Section Hedge.
  Variables (n : nat) (lambda : R) (g x : vec).
  Hypotheses (positive : 0 < lambda) (X : strategy n x) (inside : interior n x).
  Notation total := (hedge_total n lambda g x).
  Notation next := (hedge_next n lambda g x).

  Lemma total_pos : 0 < total.
  Proof.
    assert (P : forall i, (i < n)%nat -> 0 < exp (- g i / lambda) * x i)
      by auto using Rmult_lt_0_compat, exp_pos.
    pose proof (strategy_size n x X) as N. eapply Rlt_le_trans; [apply (P O N) |].
    apply (sum_term n (fun i => exp (- g i / lambda) * x i)); auto using Rlt_le.
  Qed.

  Lemma next_interior : interior n next.
  Proof. intros i I. pose proof total_pos. unfold hedge_next.
  auto using Rmult_lt_0_compat, exp_pos with real. Qed.

  Lemma next_strategy : strategy n next.
  Proof.
    split; [intros i I; now apply Rlt_le, next_interior |].
    unfold hedge_next. rewrite <- sum_times. apply Rinv_l, Rgt_not_eq, total_pos.
  Qed.

  (** Up to a constant, the cost of [u] is its divergence from the closed form. *)
  Lemma hedge_cost u : strategy n u ->
    dot n g u + lambda * divergence hedge n u x
    = lambda * divergence hedge n u next - lambda * ln total.
  Proof.
    intros [_ One]. pose proof total_pos. pose proof (proj2 next_strategy) as Next.
    enough (dot n g u + lambda * divergence hedge n u x - lambda * sum n x
            = lambda * divergence hedge n u next - lambda * ln total * sum n u - lambda * sum n next)
      as E by (rewrite One, Next, (proj2 X) in E; lra).
    set (c := lambda * ln total). set (y := next). termwise i I. rewrite !hedge_bregman.
    replace (ln (y i)) with (- ln total + (- g i / lambda + ln (x i))); [unfold c; field; lra |].
    unfold y, hedge_next.
    rewrite !ln_mult, ln_Rinv, ln_exp; auto using Rmult_lt_0_compat, exp_pos with real.
  Qed.

  Theorem hedge_is_the_mirror_step : mirror_step hedge n lambda g x next.
  Proof.
    split; [apply next_strategy |]. intros u U. cbv beta.
    pose proof (hedge_cost u U). pose proof (hedge_cost next next_strategy) as Own.
    pose proof (divergence_nonneg _ _ n hedge_convex u next U next_strategy next_interior).
    rewrite divergence_same in Own. nra.
  Qed.

  Theorem the_mirror_step_is_hedge z :
    mirror_step hedge n lambda g x z -> forall i, (i < n)%nat -> z i = next i.
  Proof.
    intros [Z Least] i I. specialize (Least next next_strategy). cbv beta in Least.
    pose proof (hedge_cost z Z). pose proof (hedge_cost next next_strategy) as Own.
    pose proof (divergence_strong _ _ n hedge_convex z next Z next_strategy next_interior).
    rewrite divergence_same in Own. pose proof (dist2_term n z next i I) as Term%abs_between.
    assert (divergence hedge n z next <= 0) by nra. assert (dist2 n z next = 0) by nra. lra.
  Qed.
End Hedge.

Lemma hedge_stays_inside n m C lambda first x y : run hedge n m C lambda first x y ->
  interior n (x first) -> forall t, (first <= t)%nat -> interior n (x t).
Proof.
  intros Run Start t T. induction T as [| t T IH]; [assumption |].
  destruct (proj2 Run t T) as (L & _ & Step). pose proof (run_strategy first y t Run T) as X.
  intros i I. rewrite (the_mirror_step_is_hedge n _ _ _ L X IH _ Step i I). now apply next_interior.
Qed.

Lemma hedge_plays n m C lambda first x y :
  run hedge n m C lambda first x y -> interior n (x first) -> plays hedge n m C lambda x.
Proof.
  intros Run Start. exists (/ 2), first, y. split; [apply hedge_convex |].
  split; [assumption | exact (hedge_stays_inside _ _ _ _ _ _ _ Run Start)].
Qed.

(** ** Runs exist, so no theorem about them is vacuous *)

Section Runs.
  Variables (n m : nat) (C : nat -> mat) (lambda : vec) (first : nat) (start : vec).
  Hypotheses (columns : (0 < m)%nat) (Start : strategy n start).
  Hypothesis positive : forall t, (first <= t)%nat -> 0 < lambda t.

  Lemma run_exists M (next : R -> vec -> vec -> vec) (good : vec -> Prop) : good start ->
    (forall l g x, 0 < l -> strategy n x -> good x ->
       mirror_step M n l g x (next l g x) /\ good (next l g x)) ->
    exists x y, run M n m C lambda first x y /\ x first = start.
  Proof.
    intros Good Next.
    set (move := fun t z => next (lambda t) (loss m (C t) (respond n m (C t) z)) z).
    set (x := nat_rect (fun _ => vec) start
      (fun t z => if le_dec first t then move t z else start)).
    assert (First : x first = start).
    { enough (Early : forall t, (t <= first)%nat -> x t = start) by auto.
      intros [| t] T; simpl; [| destruct le_dec; [lia |]]; reflexivity. }
    assert (Later : forall t, (first <= t)%nat -> x (S t) = move t (x t))
      by (intros t T; simpl; now destruct le_dec).
    assert (Kept : forall t, (first <= t)%nat -> strategy n (x t) /\ good (x t)).
    { intros t T. induction T as [| t T [X G]]; [now rewrite First |].
      rewrite Later by assumption. split; apply Next; auto. }
    exists x, (fun t => respond n m (C t) (x t)). split; [| assumption].
    split; [now rewrite First |]. intros t T. destruct (Kept t T). rewrite Later by assumption.
    split; [auto |]. split; [now apply respond_is_best | apply Next; auto].
  Qed.

  Theorem pgd_run_exists : exists x y, run pgd n m C lambda first x y /\ x first = start.
  Proof.
    apply (run_exists pgd (pgd_next n (strategy_size n start Start)) (fun _ => True));
      auto using pgd_is_the_mirror_step.
  Qed.

  Theorem hedge_run_exists : interior n start ->
    exists x y, run hedge n m C lambda first x y /\ x first = start.
  Proof.
    intros Inside. apply (run_exists hedge (hedge_next n) (interior n));
      auto using hedge_is_the_mirror_step, next_interior.
  Qed.
End Runs.
