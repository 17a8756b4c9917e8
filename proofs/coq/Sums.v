(** * Finite sums, strategies and distances *)
Require Export Lra Lia Psatz Classical FunctionalExtensionality.
From Theorycheck Require Export Definitions.

Ltac no_abs := unfold Rabs in *; repeat destruct Rcase_abs.
Ltac no_max := unfold Rmax in *; repeat destruct Rle_dec.

Lemma abs_between a b : Rabs a <= b <-> - b <= a <= b.
Proof. no_abs; lra. Qed.

Lemma div_le a b c : 0 < c -> a / c <= b <-> a <= b * c.
Proof.
  intros C. assert (E : a / c * c = a) by (field; lra). split; intros; nra.
Qed.

Lemma le_div a b c : 0 < c -> b <= a / c <-> b * c <= a.
Proof.
  intros C. assert (E : a / c * c = a) by (field; lra). split; intros; nra.
Qed.

Lemma exp_le a b : a <= b -> exp a <= exp b.
Proof. intros [L | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma ln_le a b : 0 < a -> a <= b -> ln a <= ln b.
Proof. intros A [L | ->]; [left; now apply ln_increasing | lra]. Qed.

(** The logarithm lies below its tangents. *)
Lemma ln_tangent a b : 0 < a -> 0 < b -> ln b - ln a <= (b - a) / a.
Proof.
  intros A B. pose proof (exp_ineq1_le (ln b + - ln a)) as E.
  rewrite exp_plus, exp_Ropp, !exp_ln in E by assumption.
  replace ((b - a) / a) with (b * / a - 1) by (field; lra). lra.
Qed.

(** ** Sums *)

Lemma sum_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> sum n f <= sum n g.
Proof. induction n; intros H; simpl; [lra |]. apply Rplus_le_compat; auto. Qed.

Lemma sum_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> sum n f = sum n g.
Proof. intros H. apply Rle_antisym; apply sum_le; intros i I; rewrite H; auto; lra. Qed.

Lemma sum_plus n f g : sum n f + sum n g = sum n (fun i => f i + g i).
Proof. induction n; simpl; lra. Qed.

Lemma sum_minus n f g : sum n f - sum n g = sum n (fun i => f i - g i).
Proof. induction n; simpl; lra. Qed.

Lemma sum_times n c f : c * sum n f = sum n (fun i => c * f i).
Proof. induction n; simpl; lra. Qed.

Lemma sum_const n c : sum n (fun _ => c) = INR n * c.
Proof. induction n; [simpl; lra |]. rewrite S_INR. simpl. lra. Qed.

(** Turns a comparison of linear combinations of sums into one of their terms. *)
Tactic Notation "termwise" ident(i) ident(I) :=
  unfold dot, divergence, dist1;
  repeat (rewrite sum_times || rewrite sum_plus || rewrite sum_minus);
  (apply sum_le || apply sum_ext); intros i I; cbv beta.

Lemma sum_at_most n f c : (forall i, (i < n)%nat -> f i <= c) -> sum n f <= INR n * c.
Proof. intros H. rewrite <- sum_const. now apply sum_le. Qed.

Lemma sum_at_least n f c : (forall i, (i < n)%nat -> c <= f i) -> INR n * c <= sum n f.
Proof. intros H. rewrite <- sum_const. now apply sum_le. Qed.

Lemma sum_nonneg n f : (forall i, (i < n)%nat -> 0 <= f i) -> 0 <= sum n f.
Proof. intros H%sum_at_least. lra. Qed.

Lemma sum_term n f i : (forall i, (i < n)%nat -> 0 <= f i) -> (i < n)%nat -> f i <= sum n f.
Proof.
  induction n; intros H I; [lia |]. simpl.
  assert (0 <= sum n f) by (apply sum_nonneg; auto). assert (0 <= f n) by auto.
  destruct (Nat.eq_dec i n) as [-> | N]; [lra |].
  assert (f i <= sum n f) by (apply IHn; auto; lia). lra.
Qed.

Lemma sum_abs n f : Rabs (sum n f) <= sum n (fun i => Rabs (f i)).
Proof.
  induction n; simpl; [rewrite Rabs_R0; lra |]. pose proof (Rabs_triang (sum n f) (f n)). lra.
Qed.

Lemma sum_swap n m f :
  sum n (fun i => sum m (f i)) = sum m (fun j => sum n (fun i => f i j)).
Proof. induction n; simpl; [rewrite sum_const; lra |]. now rewrite IHn, sum_plus. Qed.

(** The sum of [k] terms from the [N]-th on. *)
Definition span (f : vec) N k := sum k (fun i => f (N + i)%nat).

Lemma sum_split N k f : sum (N + k) f = sum N f + span f N k.
Proof.
  unfold span. induction k; [rewrite Nat.add_0_r | rewrite Nat.add_succ_r]; simpl; lra.
Qed.

Lemma span_next f N k : span f N (S k) = span f N k + f (N + k)%nat.
Proof. reflexivity. Qed.

Lemma span_split f N k l : span f N (k + l) = span f N k + span f (N + k) l.
Proof.
  unfold span at 1. rewrite sum_split. f_equal. apply sum_ext. intros. f_equal. lia.
Qed.

Lemma span_telescopes f N k : span (fun t => f t - f (S t)) N k = f N - f (N + k)%nat.
Proof.
  induction k; [rewrite Nat.add_0_r; cbn | rewrite span_next, Nat.add_succ_r]; lra.
Qed.

(** ** Maxima *)

Lemma largest_ge n f i : (i < n)%nat -> f i <= largest n f.
Proof.
  induction n; intros I; [lia |]. simpl.
  destruct (Nat.eq_dec i n) as [-> | N]; [apply Rmax_r |].
  eapply Rle_trans; [apply IHn; lia | apply Rmax_l].
Qed.

Fixpoint argmax n (f : vec) : nat :=
  match n with O => O | S k => if Rle_dec (largest k f) (f k) then k else argmax k f end.

Lemma argmax_spec n f : (argmax n f <= pred n)%nat /\ largest n f = f (argmax n f).
Proof.
  induction n as [| n [I E]]; simpl; [auto |]. unfold Rmax. destruct Rle_dec; split; auto; lia.
Qed.

Lemma largest_le n f b : (0 < n)%nat -> (forall i, (i < n)%nat -> f i <= b) -> largest n f <= b.
Proof. intros N H. destruct (argmax_spec n f) as [I ->]. apply H. lia. Qed.

(** ** Strategies *)

Definition pure j : vec := fun i => if Nat.eq_dec i j then 1 else 0.
Definition mix theta (u x : vec) : vec := fun i => theta * u i + (1 - theta) * x i.

Lemma dot_pure n g j : (j < n)%nat -> dot n g (pure j) = g j.
Proof.
  unfold dot, pure. induction n; intros J; [lia |]. simpl.
  destruct (Nat.eq_dec n j) as [-> | N]; [| rewrite IHn by lia; lra].
  rewrite (sum_ext _ _ (fun _ => 0)), sum_const; [lra |].
  intros i I. destruct Nat.eq_dec; [lia | lra].
Qed.

Lemma pure_strategy n j : (j < n)%nat -> strategy n (pure j).
Proof.
  intros J. split; [intros; unfold pure; destruct Nat.eq_dec; lra |].
  rewrite <- (dot_pure n (fun _ => 1) j J). termwise i I. lra.
Qed.

Lemma strategy_size n x : strategy n x -> (0 < n)%nat.
Proof. intros [_ H]. destruct n; simpl in H; [lra | lia]. Qed.

Lemma strategy_weight n x i : strategy n x -> (i < n)%nat -> 0 <= x i <= 1.
Proof. intros [P <-] I. auto using sum_term. Qed.

Lemma dot_mix n g theta u x :
  dot n g (mix theta u x) = theta * dot n g u + (1 - theta) * dot n g x.
Proof. unfold mix. termwise i I. lra. Qed.

Lemma mix_strategy n theta u x :
  0 <= theta <= 1 -> strategy n u -> strategy n x -> strategy n (mix theta u x).
Proof.
  intros T [U SU] [X SX]. unfold mix. split.
  - intros i I. specialize (U i I). specialize (X i I). nra.
  - rewrite <- sum_plus, <- !sum_times, SU, SX. lra.
Qed.

Lemma dot_const n c x : strategy n x -> dot n (fun _ => c) x = c.
Proof. intros [_ S]. unfold dot. rewrite <- sum_times, S. lra. Qed.

Lemma dot_le n g h x :
  strategy n x -> (forall i, (i < n)%nat -> g i <= h i) -> dot n g x <= dot n h x.
Proof. intros [X _] H. termwise i I. apply Rmult_le_compat_r; auto. Qed.

Lemma dot_at_most n g x c : strategy n x -> (forall i, (i < n)%nat -> g i <= c) -> dot n g x <= c.
Proof. intros X H. rewrite <- (dot_const n c x X). now apply dot_le. Qed.

Lemma dot_at_least n g x c : strategy n x -> (forall i, (i < n)%nat -> c <= g i) -> c <= dot n g x.
Proof. intros X H. rewrite <- (dot_const n c x X). now apply dot_le. Qed.

Lemma dot_abs n g x G :
  strategy n x -> (forall i, (i < n)%nat -> Rabs (g i) <= G) -> Rabs (dot n g x) <= G.
Proof.
  intros X H. apply abs_between.
  split; [apply dot_at_least | apply dot_at_most]; auto; intros i I%H%abs_between; lra.
Qed.

(** ** Distances *)

Lemma dist1_nonneg n u x : 0 <= dist1 n u x.
Proof. apply sum_nonneg. intros. apply Rabs_pos. Qed.

Lemma dist1_sym n u x : dist1 n u x = dist1 n x u.
Proof. termwise i I. apply Rabs_minus_sym. Qed.

Lemma dist1_same n x : dist1 n x x = 0.
Proof. rewrite <- (Rmult_0_r (INR n)), <- sum_const. termwise i I. no_abs; lra. Qed.

Lemma dist1_triangle n u z x : dist1 n u x <= dist1 n u z + dist1 n z x.
Proof. termwise i I. no_abs; lra. Qed.

Lemma dot_lipschitz n g u x G :
  (forall i, (i < n)%nat -> Rabs (g i) <= G) -> dot n g u - dot n g x <= G * dist1 n u x.
Proof. intros H. termwise i I. apply H, abs_between in I. no_abs; nra. Qed.

Lemma dist2_nonneg n u x : 0 <= dist2 n u x.
Proof. apply sqrt_pos. Qed.

Lemma dist2_squared n u x : dist2 n u x ^ 2 = sum n (fun i => (u i - x i) ^ 2).
Proof. apply pow2_sqrt, sum_nonneg. intros. apply pow2_ge_0. Qed.

Lemma dist2_term n u x i : (i < n)%nat -> Rabs (u i - x i) <= dist2 n u x.
Proof.
  intros I. pose proof (dist2_nonneg n u x).
  assert ((u i - x i) ^ 2 <= dist2 n u x ^ 2).
  { rewrite dist2_squared. apply (sum_term n (fun i => (u i - x i) ^ 2)); auto using pow2_ge_0. }
  no_abs; nra.
Qed.

Lemma dist1_dist2 n u x : dist1 n u x <= INR n * dist2 n u x.
Proof. apply sum_at_most, dist2_term. Qed.

Lemma entry_norm1 n m A i j : (i < n)%nat -> (j < m)%nat -> Rabs (A i j) <= norm1 n m A.
Proof.
  intros I J. apply Rle_trans with (sum m (fun j => Rabs (A i j))).
  - apply (sum_term m (fun j => Rabs (A i j))); auto using Rabs_pos.
  - apply (sum_term n (fun i => sum m (fun j => Rabs (A i j)))); auto using sum_nonneg, Rabs_pos.
Qed.

Lemma norm1_nonneg n m A : 0 <= norm1 n m A.
Proof. unfold norm1. auto using sum_nonneg, Rabs_pos. Qed.
