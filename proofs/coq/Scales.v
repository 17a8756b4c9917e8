(** * Powers of t and of log t: how they compare, and which have a finite sum *)
From Theorycheck Require Export Sequences.

Definition height a b t := a * ln (INR t) + b * ln (ln (INR t)).
Definition below a b a' b' := a < a' \/ (a = a' /\ b < b').
Definition at_most a b a' b' := a < a' \/ (a = a' /\ b <= b').

Lemma scale_exp a b t : scale a b t = exp (height a b t).
Proof. unfold scale, height, Rpower. now rewrite exp_plus. Qed.

Lemma scale_pos a b t : 0 < scale a b t.
Proof. rewrite scale_exp. apply exp_pos. Qed.

Lemma scale_times a b a' b' t : scale a b t * scale a' b' t = scale (a + a') (b + b') t.
Proof. rewrite !scale_exp, <- exp_plus. unfold height. f_equal. ring. Qed.

Lemma scale_one t : scale 0 0 t = 1.
Proof. rewrite scale_exp, <- exp_0. unfold height. f_equal. ring. Qed.

Lemma decay_scale p t : decay p t = scale (- p) 0 t.
Proof. rewrite scale_exp. unfold decay, Rpower, height. f_equal. ring. Qed.

Lemma ln_grows (f : vec) :
  (forall r, eventually (fun t => r < f t)) -> forall r, eventually (fun t => r < ln (f t)).
Proof.
  intros F r. late (F (exp r)). intros t H. rewrite <- (ln_exp r) at 1.
  apply ln_increasing; auto using exp_pos.
Qed.

Definition log_beyond := ln_grows INR beyond.
Definition loglog_beyond := ln_grows _ log_beyond.

Lemma dominates {a b a' b'} : below a b a' b' ->
  forall c, eventually (fun t => height a b t + c <= height a' b' t).
Proof.
  unfold height. intros [A | [<- B]] c.
  - (* log log t lies below a tangent that is flat enough *)
    set (d := Rabs (b - b') + 1). set (point := 2 * d / (a' - a)).
    assert (D : 0 < d /\ b - b' <= d) by (unfold d; no_abs; lra).
    assert (P : 0 < point) by (apply Rdiv_lt_0_compat; lra).
    late (log_beyond 0) (loglog_beyond 0) (log_beyond (2 * (c + d * ln point) / (a' - a))).
    intros t L LL Far%Rlt_le%div_le; [| lra]. pose proof (ln_tangent point _ P L).
    assert (d * ((ln (INR t) - point) / point) = (a' - a) / 2 * ln (INR t) - d)
      by (unfold point; field; lra).
    nra.
  - late (loglog_beyond (c / (b' - b))). intros t H%Rlt_le%div_le; lra.
Qed.

Lemma scale_o {a b a' b'} : below a b a' b' -> little_o (scale a b) (scale a' b').
Proof.
  intros B c C. late (dominates B (- ln c)). intros t H.
  rewrite Rabs_pos_eq, !scale_exp by apply Rlt_le, scale_pos.
  rewrite <- (exp_ln c C), <- exp_plus. apply exp_le. lra.
Qed.

Lemma scale_O {a b a' b'} : at_most a b a' b' -> big_O (scale a b) (scale a' b').
Proof.
  intros [A | [<- [B | <-]]]; [apply o_O, scale_o; unfold below; auto .. |].
  apply O_le, always. intros. rewrite Rabs_pos_eq; [lra | apply Rlt_le, scale_pos].
Qed.

(** ** Regular sequences, by their logarithms *)

Definition exactly (f : vec) a b :=
  exists c, eventually (fun t => 0 < f t /\ Rabs (ln (f t) - height a b t) <= c).

Lemma exactly_regular f a b : exactly f a b <-> regular f a b.
Proof.
  split.
  - intros [c H]. split; exists (exp c); (split; [apply exp_pos |]); late H;
      intros t [P B%abs_between]; rewrite scale_exp, <- (exp_ln _ P), <- exp_plus;
      rewrite Rabs_pos_eq by apply Rlt_le, exp_pos; apply exp_le; lra.
  - intros [(c & C & Up) (d & D & Down)]. exists (Rabs (ln c) + Rabs (ln d)).
    late Up Down. intros t [_ U]%abs_between [_ L]%abs_between.
    pose proof (scale_pos a b t) as S. assert (P : 0 < f t) by nra. split; [assumption |].
    apply ln_le in U, L; auto. rewrite ln_mult, scale_exp, ln_exp in U, L by assumption.
    no_abs; lra.
Qed.

Lemma exactly_O {f a b} : exactly f a b -> big_O f (scale a b).
Proof. now intros [H _]%exactly_regular. Qed.

Lemma exactly_same f g a b a' b' :
  exactly f a b -> eventually (fun t => f t = g t) -> a = a' -> b = b' -> exactly g a' b'.
Proof. intros [c H] E <- <-. exists c. late H E. now intros t A <-. Qed.

Lemma exactly_scale a b : exactly (scale a b) a b.
Proof.
  exists 0. apply always. intros t. split; [apply scale_pos |].
  rewrite scale_exp, ln_exp. no_abs; lra.
Qed.

Lemma exactly_decay p : exactly (decay p) (- p) 0.
Proof.
  eapply exactly_same; [apply exactly_scale | apply always | ..]; auto using eq_sym, decay_scale.
Qed.

Lemma exactly_t : exactly (fun t => INR t) 1 0.
Proof.
  exists 0. late (beyond 0). intros t T. split; [assumption |]. unfold height. no_abs; lra.
Qed.

Lemma exactly_times {f g a b a' b'} :
  exactly f a b -> exactly g a' b' -> exactly (fun t => f t * g t) (a + a') (b + b').
Proof.
  intros [c F] [d G]. exists (c + d). late F G. intros t [P A] [Q B]. split; [nra |].
  rewrite ln_mult by assumption. unfold height in *. rewrite abs_between in *. lra.
Qed.

Lemma exactly_inverse {f a b} : exactly f a b -> exactly (fun t => / f t) (- a) (- b).
Proof.
  intros [c F]. exists c. late F. intros t [P A]. split; [auto with real |].
  rewrite ln_Rinv by assumption. unfold height in *. rewrite abs_between in *. lra.
Qed.

Lemma exactly_squares {f a b} : exactly f a b -> exactly (fun t => / f t ^ 2) (-2 * a) (-2 * b).
Proof.
  intros F. eapply exactly_same; [apply (exactly_inverse (exactly_times F F)) | | lra ..].
  apply always. intros. f_equal. ring.
Qed.

(** Over a window, such a sequence changes by at most a factor. *)
Definition steady (f : vec) := exists k, 0 < k /\ eventually (fun T =>
  forall t, (T <= 2 * t)%nat -> (t <= T)%nat -> f t <= k * f T /\ f T <= k * f t).

Lemma logs_in_the_window : eventually (fun T => forall t, (T <= 2 * t)%nat -> (t <= T)%nat ->
  0 <= ln (INR T) - ln (INR t) <= 1 /\ 0 <= ln (ln (INR T)) - ln (ln (INR t)) <= 1).
Proof.
  assert (Doubling : forall r s, 0 < r -> r <= s <= 2 * r -> 0 <= ln s - ln r <= 1).
  { intros r s R S. pose proof (ln_le r s R (proj1 S)). pose proof (ln_tangent r s R ltac:(lra)).
    assert ((s - r) / r <= 1) by (apply div_le; lra). lra. }
  late (in_the_window (beyond 0)) (in_the_window (log_beyond 1)). intros T P L t W I%le_INR.
  specialize (P t W). specialize (L t W). apply window_real in W.
  assert (0 <= ln (INR T) - ln (INR t) <= 1) by auto. split; [assumption | apply Doubling; lra].
Qed.

Lemma exactly_steady {f a b} : exactly f a b -> steady f.
Proof.
  intros [c F]. exists (exp (2 * c + Rabs a + Rabs b)). split; [apply exp_pos |].
  late (in_the_window F) logs_in_the_window. intros T H Logs t W I.
  destruct (H t W) as [P A], (H T ltac:(lia)) as [Q B], (Logs t W I) as [L LL].
  rewrite abs_between in A, B.
  assert (- (Rabs a + Rabs b) <= height a b T - height a b t <= Rabs a + Rabs b)
    by (unfold height; clear - L LL; no_abs; nra).
  rewrite <- (exp_ln _ P), <- (exp_ln _ Q), <- !exp_plus. split; apply exp_le; lra.
Qed.

(** ** The border between finite and infinite sums is 1/(t log t) *)

Lemma scale_border b t : 0 < INR t -> scale (-1) b t = Rpower (ln (INR t)) b / INR t.
Proof.
  intros T. unfold scale. replace (-1) with (- (1)) by lra.
  rewrite Rpower_Ropp, Rpower_1 by assumption. lra.
Qed.

Lemma border t : 0 < INR t -> 0 < ln (INR t) -> scale (-1) (-1) t = / (INR t * ln (INR t)).
Proof.
  intros T L. rewrite scale_border by assumption. replace (-1) with (- (1)) by lra.
  rewrite Rpower_Ropp, Rpower_1 by assumption. field. lra.
Qed.

Lemma loglog_step r : 0 < r -> 0 < ln r ->
  / ((r + 1) * ln (r + 1)) <= ln (ln (r + 1)) - ln (ln r) <= / (r * ln r).
Proof.
  intros R L. assert (R' : 0 < r + 1) by lra. pose proof (ln_le r (r + 1) R ltac:(lra)).
  assert (L' : 0 < ln (r + 1)) by lra.
  pose proof (ln_tangent _ _ R R'). pose proof (ln_tangent _ _ R' R).
  pose proof (ln_tangent _ _ L L'). pose proof (ln_tangent _ _ L' L).
  apply Rinv_0_lt_compat in L, L'. rewrite !Rinv_mult. unfold Rdiv in *. split; nra.
Qed.

Lemma border_diverges : ~ summable (scale (-1) (-1)).
Proof.
  intros [B H]%summable_span.
  assert (Step : eventually (fun t =>
    ln (ln (INR (S t))) - ln (ln (INR t)) <= Rabs (scale (-1) (-1) t))).
  { late (beyond 0) (log_beyond 0). intros t T L. eapply Rle_trans; [| apply Rle_abs].
    rewrite border, S_INR by assumption. now apply loglog_step. }
  destruct Step as [N Step], (loglog_beyond (B + ln (ln (INR N)))) as [k Far].
  specialize (Far (N + k)%nat ltac:(lia)). specialize (H N k).
  pose proof (span_telescopes (fun t => - ln (ln (INR t))) N k) as E. cbv beta in E.
  enough (span (fun t => - ln (ln (INR t)) - - ln (ln (INR (S t)))) N k
          <= span (fun t => Rabs (scale (-1) (-1) t)) N k) by lra.
  apply sum_le. intros i I. specialize (Step (N + i)%nat ltac:(lia)). lra.
Qed.

Lemma summable_next f : summable (fun t => f (S t)) <-> summable f.
Proof.
  split; intros [B H]%summable_span.
  - apply (summable_from f 1 B). exact (H O).
  - exists B. exact (H 1%nat).
Qed.

Lemma under_the_border_converges b : b < -1 -> summable (scale (-1) b).
Proof.
  intros B. apply summable_next.
  apply (potential (fun t => Rpower (ln (INR t)) (b + 1) / (- b - 1)) _ _ summable_zero).
  late (beyond 0) (log_beyond 0) (next_round (log_beyond 0)). intros t T L L'.
  split; [apply Rlt_le, Rdiv_lt_0_compat; [apply exp_pos | lra] |].
  rewrite Rabs_pos_eq by apply Rlt_le, scale_pos. rewrite scale_border; rewrite S_INR in *; [| lra].
  destruct (loglog_step _ T L) as [Step _].
  set (d := ln (ln (INR t + 1)) - ln (ln (INR t))) in *.
  set (p := Rpower (ln (INR t + 1)) (b + 1)). assert (P : 0 < p) by apply exp_pos.
  replace (Rpower (ln (INR t)) (b + 1)) with (p * exp ((- b - 1) * d))
    by (unfold p, d, Rpower; rewrite <- exp_plus; f_equal; ring).
  replace (_ / (INR t + 1)) with (p * / ((INR t + 1) * ln (INR t + 1)))
    by (unfold p; rewrite Rpower_plus, Rpower_1 by assumption; field; lra).
  pose proof (exp_ineq1_le ((- b - 1) * d)).
  assert (p * d <= (p * exp ((- b - 1) * d) - p) / (- b - 1)) by (apply le_div; nra). nra.
Qed.

(** Errors that are too small to matter at the last iterate. *)
Definition negligible e := summable e /\ little_o e (scale (-1) (-1)).

Lemma negligible_O {f g} : big_O f g -> negligible g -> negligible f.
Proof. intros F [S L]. split; [apply (summable_O F S) | apply (O_o_trans F L)]. Qed.

Lemma negligible_scale a b : below a b (-1) (-1) -> negligible (scale a b).
Proof.
  intros B. split; [| now apply scale_o].
  destruct B as [A | [-> B]]; [| now apply under_the_border_converges].
  apply (summable_O (g := scale (-1) (-2))); [apply scale_O; now left |].
  apply under_the_border_converges. lra.
Qed.

Lemma summable_below {f a b} : exactly f a b -> summable f -> below a b (-1) (-1).
Proof.
  intros [_ F]%exactly_regular S. apply NNPP. intros N. apply border_diverges.
  apply (summable_O (g := f)); [| assumption].
  apply (O_trans (g := scale a b)); [| assumption]. apply scale_O. unfold at_most, below in *. lra.
Qed.

Lemma regular_negligible {f a b} : exactly f a b -> summable f -> negligible f.
Proof.
  intros F S. apply (negligible_O (exactly_O F)), negligible_scale, (summable_below F S).
Qed.

Lemma negligible_plus {f g} : negligible f -> negligible g -> negligible (fun t => f t + g t).
Proof. intros [] []. split; [now apply summable_plus | now apply o_plus]. Qed.

Lemma negligible_times c {f} : negligible f -> negligible (fun t => c * f t).
Proof.
  intros [[B S] L]. apply (negligible_O (g := fun t => Rabs (f t))).
  - apply (O_by (Rabs c)), always. intros. rewrite Rabs_mult. auto using Rabs_pos, Rle_refl.
  - split.
    + exists B. intros T. erewrite sum_ext; [apply (S T) | intros; apply Rabs_Rabsolu].
    + intros e E. late (L e E). intros. now rewrite Rabs_Rabsolu.
Qed.

Lemma negligible_next {f} : negligible f -> negligible (fun t => f (S t)).
Proof.
  intros [F L]. split; [now apply summable_next |].
  destruct (exactly_steady (exactly_scale (-1) (-1))) as (k & K & Steady). intros e E.
  late (next_round (L (e / k) (Rdiv_lt_0_compat _ _ E K))) (next_round Steady) (after 1).
  intros t H W T. destruct (W t) as [_ B]; [lia .. |].
  replace (e * _) with (e / k * (k * scale (-1) (-1) t)) by (field; lra).
  pose proof (Rdiv_lt_0_compat _ _ E K). nra.
Qed.

Lemma negligible_span {f} k : negligible f -> negligible (fun t => span f t k).
Proof.
  revert f. induction k; intros f F.
  - refine (negligible_O _ (negligible_times 0 F)). apply O_le, always. intros. cbn. no_abs; lra.
  - replace (fun t => span f t (S k)) with (fun t => f t + span f (S t) k).
    + apply (negligible_plus F (negligible_next (IHk f F))).
    + extensionality t. change (S k) with (1 + k)%nat.
      rewrite span_split, Nat.add_1_r. cbn. rewrite Nat.add_0_r. lra.
Qed.

Lemma negligible_o {e} : negligible e -> little_o e (fun t => / INR t).
Proof.
  intros [_ L] c C. late (L c C) (beyond 0) (log_beyond 1). intros t H T G.
  rewrite border in H by lra. assert (/ (INR t * ln (INR t)) <= / INR t); [| nra].
  apply Rinv_le_contravar; nra.
Qed.
