(** * Every game has a value, and what a gap can do *)
From Coquelicot Require Import Rbar Lub.
From Theorycheck Require Export Sums.

Definition minimises n (F : vec -> R) x := strategy n x /\ forall u, strategy n u -> F x <= F u.
Definition lipschitz n (F : vec -> R) L := forall u x, F u - F x <= L * dist1 n u x.

Lemma infimum_attained n F x : minimises n F x -> infimum n F = F x.
Proof.
  intros [X Least]. unfold infimum. rewrite (is_glb_Rbar_unique _ (F x)); [reflexivity |]. split.
  - intros r (u & U & ->). now apply Least.
  - intros b B. apply B. eauto.
Qed.

Lemma lipschitz_continuous f L : (forall r s, f r - f s <= L * Rabs (r - s)) -> continuity f.
Proof.
  intros H s e E. pose proof (Rabs_pos L). pose proof (Rle_abs L).
  exists (e / (2 * (Rabs L + 1))). split; [apply Rdiv_lt_0_compat; lra |].
  intros r [_ D]. simpl in *. unfold R_dist in *. apply Rlt_le, le_div in D; [| lra].
  pose proof (H r s). pose proof (H s r) as Back. rewrite Rabs_minus_sym in Back.
  pose proof (Rabs_pos (r - s)). apply Rabs_def1; nra.
Qed.

(** A strategy with one more row, which has the weight [s]. *)
Definition extend n s (x : vec) : vec := fun i => if Nat.eq_dec i n then s else (1 - s) * x i.

Lemma sum_extend n s x (h : nat -> R -> R) :
  sum (S n) (fun i => h i (extend n s x i)) = sum n (fun i => h i ((1 - s) * x i)) + h n s.
Proof.
  simpl. unfold extend. destruct (Nat.eq_dec n n); [| lia]. f_equal.
  apply sum_ext. intros i I. destruct Nat.eq_dec; [lia | reflexivity].
Qed.

Lemma extend_strategy n s x : 0 <= s <= 1 -> strategy n x -> strategy (S n) (extend n s x).
Proof.
  intros W [X Total]. split.
  - intros i I. unfold extend. destruct Nat.eq_dec; [lra |]. specialize (X i ltac:(lia)). nra.
  - etransitivity; [apply (sum_extend n s x (fun _ w => w)) |]. rewrite <- sum_times, Total. lra.
Qed.

Lemma extend_onto n u : (0 < n)%nat -> strategy (S n) u ->
  exists x, strategy n x /\ dist1 (S n) (extend n (u n) x) u = 0.
Proof.
  intros N U. pose proof (strategy_weight _ _ n U ltac:(lia)) as W. destruct U as [U Total].
  simpl in Total.
  assert (exists x, strategy n x /\ forall i, (i < n)%nat -> (1 - u n) * x i = u i) as (x & X & E).
  { destruct (Req_dec (u n) 1) as [One | Less].
    - exists (pure O). split; [now apply pure_strategy |]. intros i I.
      pose proof (sum_term n u i ltac:(auto) I). specialize (U i ltac:(lia)). rewrite One in *. lra.
    - exists (fun i => / (1 - u n) * u i). repeat split.
      + intros i I. apply Rmult_le_pos; [apply Rlt_le, Rinv_0_lt_compat; lra | auto].
      + rewrite <- sum_times. replace (sum n u) with (1 - u n) by lra. field. lra.
      + intros. field. lra. }
  exists x. split; [assumption |]. rewrite <- (dist1_same (S n) u). termwise i I. unfold extend.
  destruct Nat.eq_dec as [-> | Other]; [| rewrite E by lia]; reflexivity.
Qed.

Lemma extend_distance n r s u x :
  dist1 (S n) (extend n r u) (extend n s x)
  = sum n (fun i => Rabs ((1 - r) * u i - (1 - s) * x i)) + Rabs (r - s).
Proof.
  unfold dist1, extend. simpl. destruct (Nat.eq_dec n n); [| lia]. f_equal.
  apply sum_ext. intros i I. destruct Nat.eq_dec; [lia | reflexivity].
Qed.

(** By induction on the rows: minimise over the others, and then over the weight of the last. *)
Theorem minimum_exists n : forall F L, 0 <= L -> lipschitz (S n) F L ->
  exists x, minimises (S n) F x.
Proof.
  induction n as [| n IH]; intros F L Pos Lip.
  - exists (fun _ => 1). split; [split; simpl; intros; lra |]. intros u [_ U].
    specialize (Lip (fun _ => 1) u). cbn in *. replace (u O) with 1 in Lip by lra. no_abs; lra.
  - set (k := S n) in *. set (least := fun s => infimum k (fun x => F (extend k s x))).
    assert (Slice : forall s, exists x,
      minimises k (fun x => F (extend k s x)) x /\ least s = F (extend k s x)).
    { intros s. destruct (IH (fun x => F (extend k s x)) (L * Rabs (1 - s))) as [x X].
      - apply Rmult_le_pos; auto using Rabs_pos.
      - intros u x. eapply Rle_trans; [apply Lip |]. rewrite extend_distance, Rmult_assoc.
        apply Rmult_le_compat_l; [assumption |]. replace (s - s) with 0 by ring.
        rewrite Rabs_R0, Rplus_0_r.
        termwise i I. rewrite <- Rabs_mult. right. f_equal. ring.
      - exists x. split; [| apply (infimum_attained _ _ _ X)]. assumption. }
    assert (Continuous : continuity least).
    { apply (lipschitz_continuous _ (2 * L)). intros r s.
      destruct (Slice r) as (u & [_ U] & ->), (Slice s) as (x & [X _] & ->).
      specialize (U x X). specialize (Lip (extend k r x) (extend k s x)).
      rewrite extend_distance, (sum_ext _ _ (fun i => Rabs (r - s) * x i)), <- sum_times in Lip.
      - rewrite (proj2 X) in Lip. lra.
      - intros i I%(proj1 X). no_abs; nra. }
    destruct (continuity_ab_min least 0 1) as (s & Least & W); [lra | auto |].
    destruct (Slice s) as (x & [X _] & E). exists (extend k s x).
    split; [now apply extend_strategy |]. intros u U.
    destruct (extend_onto k u ltac:(unfold k; lia) U) as (z & Z & Same).
    specialize (Least (u k) (strategy_weight _ _ k U ltac:(lia))).
    destruct (Slice (u k)) as (best & [_ Best] & E'). specialize (Best z Z).
    specialize (Lip (extend k (u k) z) u). rewrite Same in Lip. lra.
Qed.

Section Game.
  Variables n m : nat.
  Hypotheses (rows : (0 < n)%nat) (columns : (0 < m)%nat).

  Lemma column_le_worst C x j : (j < m)%nat -> dot n (fun i => C i j) x <= worst n m C x.
  Proof. apply (largest_ge m (fun j => dot n (fun i => C i j) x)). Qed.

  Lemma worst_lipschitz C : lipschitz n (worst n m C) (norm1 n m C).
  Proof.
    intros u x. enough (worst n m C u <= worst n m C x + norm1 n m C * dist1 n u x) by lra.
    apply largest_le; [assumption |]. intros j J. pose proof (column_le_worst C x j J).
    pose proof (dot_lipschitz n (fun i => C i j) u x _ (fun i I => entry_norm1 n m C i j I J)). lra.
  Qed.

  Theorem value_exists C : exists x, minimises n (worst n m C) x /\ value n m C = worst n m C x.
  Proof.
    pose proof (worst_lipschitz C) as Lip. destruct n as [| k]; [lia |].
    destruct (minimum_exists k _ _ (norm1_nonneg _ _ _) Lip) as [x X].
    exists x. split; [| apply infimum_attained]; assumption.
  Qed.

  Corollary optimal_exists C : exists x, optimal n m C x.
  Proof.
    destruct (value_exists C) as (x & [X _] & E). exists x. split; [| unfold gap]; auto; lra.
  Qed.

  Lemma gap_nonneg C x : strategy n x -> 0 <= gap n m C x.
  Proof.
    intros X. destruct (value_exists C) as (u & [_ U] & E). specialize (U x X). unfold gap. lra.
  Qed.

  Lemma gap_lipschitz C u x : gap n m C u <= gap n m C x + norm1 n m C * dist1 n u x.
  Proof. pose proof (worst_lipschitz C u x). unfold gap. lra. Qed.

  Lemma gap_convex C theta u x : 0 <= theta <= 1 ->
    gap n m C (mix theta u x) <= theta * gap n m C u + (1 - theta) * gap n m C x.
  Proof.
    intros T. unfold gap.
    enough (worst n m C (mix theta u x) <= theta * worst n m C u + (1 - theta) * worst n m C x)
      by lra.
    apply largest_le; [assumption |]. intros j J. rewrite dot_mix.
    pose proof (column_le_worst C u j J). pose proof (column_le_worst C x j J). nra.
  Qed.

  (** Lemma 2: a game within [d] of [a A] has nearly [a] times its gaps. *)
  Lemma gap_near C a A d x : 0 <= a -> strategy n x ->
    (forall i j, (i < n)%nat -> (j < m)%nat -> Rabs (C i j - a * A i j) <= d) ->
    - (2 * d) <= gap n m C x - a * gap n m A x <= 2 * d.
  Proof.
    intros Pos X Near.
    assert (Worst : forall u, strategy n u -> - d <= worst n m C u - a * worst n m A u <= d).
    { intros u U. assert (Column : forall j, (j < m)%nat ->
        - d <= dot n (fun i => C i j) u - a * dot n (fun i => A i j) u <= d).
      { intros j J. apply abs_between.
        replace (_ - _) with (dot n (fun i => C i j - a * A i j) u) by (termwise i I; ring).
        apply dot_abs; auto. }
      split.
      - unfold worst at 2. destruct (argmax_spec m (fun j => dot n (fun i => A i j) u)) as [J ->].
        set (j := argmax _ _) in *. specialize (Column j ltac:(lia)).
        pose proof (column_le_worst C u j ltac:(lia)). lra.
      - enough (worst n m C u <= a * worst n m A u + d) by lra.
        apply largest_le; [assumption |]. intros j J.
        specialize (Column j J). pose proof (column_le_worst A u j J). nra. }
    destruct (value_exists C) as (u & [U Cu] & EC), (value_exists A) as (z & [Z Az] & EA).
    pose proof (Worst x X). pose proof (Worst u U). pose proof (Worst z Z).
    specialize (Cu z Z). specialize (Az u U). unfold gap. rewrite EC, EA. split; nra.
  Qed.

  Lemma gap_split C A E x : strategy n x -> (forall i j, C i j = A i j + E i j) ->
    - (2 * norm1 n m E) <= gap n m C x - gap n m A x <= 2 * norm1 n m E.
  Proof.
    intros X Split. rewrite <- (Rmult_1_l (gap n m A x)). apply gap_near; [lra | assumption |].
    intros i j I J. replace (_ - _) with (E i j) by (rewrite Split; ring). now apply entry_norm1.
  Qed.

  Lemma gap_scaled a A x : 0 <= a -> strategy n x ->
    gap n m (fun i j => a * A i j) x = a * gap n m A x.
  Proof.
    intros Pos X. destruct (gap_near (fun i j => a * A i j) a A 0 x Pos X); [| lra].
    intros. no_abs; lra.
  Qed.

  Lemma payoff_by_columns C x y :
    payoff n m C x y = dot m (fun j => dot n (fun i => C i j) x) y.
  Proof.
    unfold payoff, loss, dot. rewrite (sum_ext n _ (fun i => sum m (fun j => y j * (C i j * x i)))).
    - rewrite sum_swap. apply sum_ext. intros. rewrite <- sum_times. ring.
    - intros. rewrite Rmult_comm, sum_times. apply sum_ext. intros. ring.
  Qed.

  Lemma payoff_le_worst C x y : strategy m y -> payoff n m C x y <= worst n m C x.
  Proof. intros Y. rewrite payoff_by_columns. apply dot_at_most; auto using column_le_worst. Qed.

  Definition respond (C : mat) x := pure (argmax m (fun j => dot n (fun i => C i j) x)).

  Lemma respond_spec C x : strategy m (respond C x) /\ payoff n m C x (respond C x) = worst n m C x.
  Proof.
    clear rows. unfold respond, worst.
    destruct (argmax_spec m (fun j => dot n (fun i => C i j) x)) as [J ->].
    split; [apply pure_strategy | rewrite payoff_by_columns, dot_pure]; auto; lia.
  Qed.

  Lemma respond_is_best C x : best_response n m C x (respond C x).
  Proof.
    destruct (respond_spec C x) as [Y E]. split; [| rewrite E]; auto using payoff_le_worst.
  Qed.

  (** The loss of a best response is a subgradient of the gap. *)
  Lemma subgradient C x y u : best_response n m C x y ->
    gap n m C x - gap n m C u <= dot n (loss m C y) x - dot n (loss m C y) u.
  Proof.
    intros [Y Best]. destruct (respond_spec C x) as [W E]. specialize (Best _ W).
    pose proof (payoff_le_worst C u y Y). unfold gap, payoff in *. lra.
  Qed.

  Lemma loss_bounded C y i : strategy m y -> (i < n)%nat -> Rabs (loss m C y i) <= norm1 n m C.
  Proof. intros Y I. apply dot_abs; auto using entry_norm1. Qed.

  (** Two strategies that enclose a number are optimal. *)
  Lemma saddle C x y v : strategy n x -> strategy m y ->
    (forall j, (j < m)%nat -> dot n (fun i => C i j) x <= v) ->
    (forall i, (i < n)%nat -> v <= loss m C y i) -> optimal n m C x.
  Proof.
    intros X Y Upper Lower. split; [assumption |]. apply Rle_antisym; [| now apply gap_nonneg].
    destruct (value_exists C) as (u & [U _] & E). unfold gap. rewrite E.
    pose proof (payoff_le_worst C u y Y). pose proof (dot_at_least n _ u v U Lower).
    assert (worst n m C x <= v) by now apply largest_le. unfold payoff in *. lra.
  Qed.
End Game.
