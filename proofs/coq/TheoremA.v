(** * Theorem A: what the paper's hypotheses and (S) do give *)
From Theorycheck Require Export OneStep Scales.

(** Inequality (A), for [k] rounds and any strategy [u]. *)
Theorem inequality_A M sigma n m C lambda first x y u k :
  strongly_convex M sigma -> run M n m C lambda first x y ->
  (forall t, (first <= t)%nat -> smooth_at M n (x t)) -> strategy n u ->
  let K t := dot n (loss m (C t) (y t)) (loss m (C t) (y t)) / (2 * sigma) in
  span (fun t => gap n m (C t) (x t) / lambda t) first k + divergence M n u (x (first + k)%nat)
  <= divergence M n u (x first)
     + span (fun t => gap n m (C t) u / lambda t + K t / lambda t ^ 2) first k.
Proof.
  intros Convex Run Smooth U K. induction k; [rewrite Nat.add_0_r; cbn; lra |].
  rewrite !span_next, Nat.add_succ_r. set (t := (first + k)%nat) in *.
  assert (T : (first <= t)%nat) by (unfold t; lia). destruct (proj2 Run t T) as (L & Best & Step).
  pose proof (lemma_1 M sigma n Convex _ _ _ _ L (run_strategy _ _ t Run T) (Smooth t T) Step
                (Smooth (S t) ltac:(lia)) u U) as One. fold (K t) in One.
  pose proof (subgradient n m (strategy_size _ _ (proj1 Best)) _ _ _ u Best).
  assert (0 < / lambda t) by auto with real. unfold Rdiv in *. nra.
Qed.

Lemma decay_O p q : p <= q -> big_O (decay q) (decay p).
Proof.
  intros P. replace (decay q) with (scale (- q) 0) by (extensionality t; now rewrite decay_scale).
  replace (decay p) with (scale (- p) 0) by (extensionality t; now rewrite decay_scale).
  apply scale_O. unfold at_most. lra.
Qed.

Lemma decay_vanishes p : 0 < p -> vanishes (decay p).
Proof.
  intros P c C. late (@scale_o (- p) 0 0 0 ltac:(left; lra) c C). intros t.
  now rewrite decay_scale, scale_one.
Qed.

Lemma norm1_split n m C A E :
  (forall i j, C i j = A i j + E i j) -> norm1 n m C <= norm1 n m A + norm1 n m E.
Proof. intros S. unfold norm1. termwise i I. termwise j J. rewrite S. apply Rabs_triang. Qed.

(** Lemma 2. *)
Lemma limit_is_nearly_optimal n m C eps q : (0 < m)%nat -> decomposable n m C eps q ->
  bounded n m C /\
  exists u, strategy n u /\ big_O (fun t => gap n m (C t) u) (decay (Rmin eps q)).
Proof.
  intros Columns (Eps & Q & A & E & u & nash & B & Split & U & Nash & Near & Small & Bound).
  pose proof (strategy_size n u U) as Rows. split.
  - apply (O_by (B + 1)). late (O_o_trans Small (decay_vanishes eps Eps) 1 Rlt_0_1).
    intros t H%abs_between. split; [lra |]. rewrite Rabs_pos_eq by apply norm1_nonneg.
    pose proof (norm1_split n m _ _ _ (Split t)). specialize (Bound t). lra.
  - exists u. split; [assumption |].
    destruct (O_trans Near (decay_O _ _ (Rmin_r eps q))) as (c & _ & Near').
    destruct (O_trans Small (decay_O _ _ (Rmin_l eps q))) as (d & _ & Small').
    apply (O_by (B * c + 2 * d)). late Near' Small'. intros t N%abs_between S%abs_between.
    split; [apply Rlt_le, exp_pos |]. rewrite Rabs_pos_eq by now apply gap_nonneg.
    pose proof (gap_split n m Rows Columns _ _ _ u U (Split t)).
    pose proof (gap_lipschitz n m Columns (A t) u (nash t)) as Lip.
    rewrite (proj2 (Nash t)), dist1_sym in Lip. specialize (Bound t).
    pose proof (norm1_nonneg n m (A t)). pose proof (dist1_nonneg n (nash t) u).
    assert (norm1 n m (A t) * dist1 n (nash t) u <= B * (c * decay (Rmin eps q) t)) by nra. lra.
Qed.

Lemma O_over (lambda : vec) {f g} : eventually (fun t => 0 < lambda t) -> big_O f g ->
  big_O (fun t => f t / lambda t) (fun t => g t / lambda t).
Proof.
  intros Pos F. apply (O_times F), O_le. late Pos. intros t L.
  rewrite Rabs_pos_eq; auto with real.
Qed.

Lemma summable_times c {f} : summable f -> summable (fun t => c * f t).
Proof.
  intros [B H]. exists (Rabs c * B). intros T.
  rewrite (sum_ext _ _ _ (fun t _ => Rabs_mult c (f t))), <- sum_times.
  apply Rmult_le_compat_l; auto using Rabs_pos.
Qed.

Section Sum.
  Context {M n m C lambda x} (played : plays M n m C lambda x).

  Lemma late_positive : eventually (fun t => 0 < lambda t).
  Proof. late (late_state played). tauto. Qed.

  Lemma weighted_gaps u : bounded n m C -> strategy n u ->
    summable (fun t => gap n m (C t) u / lambda t) -> summable (fun t => / lambda t ^ 2) ->
    summable (fun t => gap n m (C t) (x t) / lambda t) /\
    exists B, eventually (fun t => divergence M n u (x t) <= B).
  Proof.
    intros Bounded U Drift Squares. destruct (late_descent played Bounded) as (K & _ & Descent).
    apply (potential _ _ _ (summable_plus Drift (summable_times K Squares))).
    late (late_state played) Descent. intros t (L & X & D) One. split; [auto |].
    specialize (One u U). destruct (sizes played).
    rewrite Rabs_pos_eq; [lra |]. apply le_div; [assumption |].
    rewrite Rmult_0_l. now apply gap_nonneg.
  Qed.

  Theorem theorem_A eps q : decomposable n m C eps q -> assumption_1 lambda eps q ->
    summable (fun t => gap n m (C t) (x t) / lambda t).
  Proof.
    intros Split (_ & Squares & Drift).
    destruct (limit_is_nearly_optimal n m C eps q (proj2 (sizes played)) Split)
      as (Bounded & u & U & Near).
    apply (weighted_gaps u); auto. exact (summable_O (O_over lambda late_positive Near) Drift).
  Qed.
End Sum.

(** ** Density one *)

Definition share (set : nat -> bool) T := sum T (fun t => if set t then 1 else 0) / INR T.
Definition density_zero set := vanishes (share set).

(** A set on which 1/t has a finite sum has density 0. *)
Lemma thin_set (set : nat -> bool) : summable (fun t => if set t then / INR t else 0) ->
  density_zero set.
Proof.
  intros Sum e E.
  destruct (eventually_by _ (fun N => (1 <= N)%nat /\ _) (small_tails Sum (e / 2) ltac:(lra))
              (eventually_by _ _ (after 1) (always _ (fun _ => @conj _ _)))) as [N H].
  destruct (H N (le_n N)) as [One Tail]. clear H.
  late (after N) (beyond (2 * INR N / e)). intros T Later Far%Rlt_le%div_le; [| assumption].
  assert (Pos : 0 < INR T) by (apply lt_0_INR; lia). unfold share.
  set (count := fun t => if set t then 1 else 0).
  assert (Range : forall t, 0 <= count t <= 1) by (intros t; unfold count; destruct (set t); lra).
  assert (0 <= sum T count) by (apply sum_nonneg; intros; apply Range).
  rewrite Rabs_pos_eq by (apply le_div; lra). apply div_le; [assumption |].
  replace T with (N + (T - N))%nat at 1 by lia. rewrite sum_split.
  assert (sum N count <= INR N * 1) by (apply sum_at_most; intros; apply Range).
  enough (span count N (T - N)
          <= INR T * span (fun t => Rabs (if set t then / INR t else 0)) N (T - N))
    by (specialize (Tail (T - N)%nat); nra).
  unfold span. termwise i I. unfold count. destruct (set (N + i)%nat); [| rewrite Rabs_R0; lra].
  assert (0 < INR (N + i)) by (apply lt_0_INR; lia).
  rewrite Rabs_pos_eq by auto with real. apply le_div; [assumption |].
  rewrite Rmult_1_l. apply le_INR. lia.
Qed.

(** Dini: a series stays finite if its terms are divided by the roots of its tails. *)
Lemma room_to_spare {b} : summable b ->
  exists theta, (forall t, 0 < theta t) /\ vanishes theta /\ summable (fun t => b t / theta t).
Proof.
  intros (L & Bound & Near)%total.
  set (tail := fun t => L - sum t (fun s => Rabs (b s)) + / INR (S t)).
  assert (Pad : forall t, 0 < / INR (S t)) by (intros; apply Rinv_0_lt_compat, lt_0_INR; lia).
  assert (Pos : forall t, 0 < tail t) by (intros t; specialize (Bound t); specialize (Pad t);
    unfold tail; lra).
  assert (Root : forall t, 0 < sqrt (tail t) /\ sqrt (tail t) * sqrt (tail t) = tail t)
    by auto using sqrt_lt_R0, sqrt_sqrt, Rlt_le.
  exists (fun t => sqrt (tail t)). split; [apply Root |]. split.
  - intros e E. assert (Half : 0 < e * e / 2) by nra.
    late (Near _ Half) (next_round (beyond (/ (e * e / 2)))). intros t N Far%Rlt_le.
    apply Rinv_le_contravar in Far; [rewrite Rinv_inv in Far | auto with real].
    assert (tail t <= e * e) by (unfold tail; lra). destruct (Root t). rewrite Rabs_pos_eq; nra.
  - apply (potential (fun t => 2 * sqrt (tail t)) _ _ summable_zero), always. intros t.
    destruct (Root t) as [R E], (Root (S t)) as [R' E']. split; [lra |].
    assert (Rabs (b t) <= tail t - tail (S t)).
    { assert (/ INR (S (S t)) <= / INR (S t))
        by (apply Rinv_le_contravar; [apply lt_0_INR | apply le_INR]; lia).
      unfold tail. cbn [sum]. lra. }
    unfold Rdiv. rewrite Rabs_mult, (Rabs_pos_eq (/ _)) by auto with real.
    apply div_le; [assumption |].
    pose proof (pow2_ge_0 (sqrt (tail t) - sqrt (tail (S t)))). lra.
Qed.

(** The rate holds off a set of rounds of density 0. *)
Theorem theorem_A_density M n m C lambda x eps q :
  plays M n m C lambda x -> decomposable n m C eps q -> assumption_1 lambda eps q ->
  exists exceptions, density_zero exceptions /\
    little_o (fun t => if exceptions t then 0 else gap n m (C t) (x t)) (fun t => lambda t / INR t).
Proof.
  intros Played Split Admissible. set (f := fun t => gap n m (C t) (x t)).
  destruct (room_to_spare (theorem_A Played eps q Split Admissible)) as (theta & Pos & Small & Sum).
  exists (fun t => if Rle_dec (f t) (theta t * (lambda t / INR t)) then false else true). split.
  - apply thin_set. refine (summable_O _ Sum). apply O_le.
    late (late_state Played) (beyond 0). intros t (L & X & _) T. fold (f t).
    assert (0 <= f t) by (destruct (sizes Played); now apply gap_nonneg).
    apply le_div, le_div; auto.
    destruct Rle_dec; [rewrite Rabs_R0 | rewrite Rabs_pos_eq by auto with real]; lra.
  - intros e E. late (late_state Played) (beyond 0) (Small e E).
    intros t (L & X & _) T S%abs_between.
    fold (f t). assert (0 <= f t) by (destruct (sizes Played); now apply gap_nonneg).
    pose proof (Rdiv_lt_0_compat _ _ L T). destruct Rle_dec; rewrite Rabs_pos_eq; nra.
Qed.
