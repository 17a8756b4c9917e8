(** * Late rounds, orders of growth, and series *)
From Theorycheck Require Export Sums.

(** ** Late rounds *)

Lemma always (P : nat -> Prop) : (forall t, P t) -> eventually P.
Proof. exists O. auto. Qed.

Lemma eventually_by (P Q : nat -> Prop) :
  eventually P -> eventually (fun t => P t -> Q t) -> eventually Q.
Proof. intros [N A] [K B]. exists (N + K)%nat. intros t T. apply B, A; lia. Qed.

(** [late A B ...] proves a claim about all late rounds, in a round for which A, B, ... hold. *)
Ltac given H := apply (eventually_by _ _ H).
Tactic Notation "late" constr(A) := given A; apply always; cbv beta.
Tactic Notation "late" constr(A) constr(B) := given B; late A.
Tactic Notation "late" constr(A) constr(B) constr(C) := given C; late A B.
Tactic Notation "late" constr(A) constr(B) constr(C) constr(D) := given D; late A B C.
Tactic Notation "late" constr(A) constr(B) constr(C) constr(D) constr(E) := given E; late A B C D.

Lemma after N : eventually (fun t => (N <= t)%nat).
Proof. now exists N. Qed.

Lemma beyond r : eventually (fun t => r < INR t).
Proof.
  exists (Z.to_nat (up r)). intros t T. destruct (archimed r) as [Above _].
  eapply Rlt_le_trans; [apply Above |]. rewrite INR_IZR_INZ. apply IZR_le. lia.
Qed.

Lemma next_round {P} : eventually P -> eventually (fun t => P (S t)).
Proof. intros [N H]. exists N. auto. Qed.

Lemma from_now_on {P} : eventually P -> eventually (fun s => forall t, (s <= t)%nat -> P t).
Proof. intros [N H]. exists N. intros. apply H. lia. Qed.

(** The window of the round [T] begins at [T / 2]. *)
Lemma in_the_window {P} :
  eventually P -> eventually (fun T => forall t, (T <= 2 * t)%nat -> P t).
Proof. intros [N H]. exists (2 * N)%nat. intros. apply H. lia. Qed.

Lemma halves T : (2 <= T)%nat ->
  exists N k, (T = N + k /\ T <= 2 * N /\ 0 < k)%nat /\ INR T <= 3 * INR k.
Proof.
  intros H. pose proof (Nat.div_mod T 2). pose proof (Nat.mod_upper_bound T 2).
  exists (T - T / 2)%nat, (T / 2)%nat. split; [lia |].
  replace 3 with (INR 3) by (simpl; lra). rewrite <- mult_INR. apply le_INR. lia.
Qed.

Lemma window_real T t : (T <= 2 * t)%nat -> INR T <= 2 * INR t.
Proof. intros H%le_INR. rewrite mult_INR in H. simpl in H. lra. Qed.

Lemma monotone_later {f} :
  monotone f -> eventually (fun s => forall t, (s <= t)%nat -> f s <= f t).
Proof.
  intros H. late (from_now_on H). intros s M t T.
  induction T as [| t T IH]; [lra | specialize (M t T); lra].
Qed.

(** ** Orders of growth *)

Definition vanishes f := little_o f (fun _ => 1).

Lemma O_le f g : eventually (fun t => Rabs (f t) <= g t) -> big_O f g.
Proof. intros H. exists 1. split; [lra |]. late H. intros. lra. Qed.

Lemma O_trans {f g h} : big_O f g -> big_O g h -> big_O f h.
Proof.
  intros (c & C & F) (d & D & G). exists (c * d). split; [nra |].
  late F G. intros t A B%abs_between. nra.
Qed.

Lemma O_o_trans {f g h} : big_O f g -> little_o g h -> little_o f h.
Proof.
  intros (c & C & F) G e E. late F (G (e / c) (Rdiv_lt_0_compat _ _ E C)).
  intros t A B%abs_between. replace (e * h t) with (c * (e / c * h t)) by (field; lra). nra.
Qed.

Lemma o_O {f g} : little_o f g -> big_O f g.
Proof. intros H. exists 1. split; [| apply H]; lra. Qed.

Lemma O_plus {f g h} : big_O f h -> big_O g h -> big_O (fun t => f t + g t) h.
Proof.
  intros (c & C & F) (d & D & G). exists (c + d). split; [lra |].
  late F G. intros t A B. pose proof (Rabs_triang (f t) (g t)). lra.
Qed.

Lemma o_plus {f g h} : little_o f h -> little_o g h -> little_o (fun t => f t + g t) h.
Proof.
  intros F G e E. assert (H : 0 < e / 2) by lra.
  late (F _ H) (G _ H). intros t A B. pose proof (Rabs_triang (f t) (g t)). lra.
Qed.

Lemma O_times {f g f' g'} :
  big_O f g -> big_O f' g' -> big_O (fun t => f t * f' t) (fun t => g t * g' t).
Proof.
  intros (c & C & F) (d & D & G). exists (c * d). split; [nra |].
  late F G. intros t A B. rewrite Rabs_mult.
  replace (c * d * _) with (c * g t * (d * g' t)) by ring.
  apply Rmult_le_compat; auto using Rabs_pos.
Qed.

Lemma O_by c f g : eventually (fun t => 0 <= g t /\ Rabs (f t) <= c * g t) -> big_O f g.
Proof.
  intros H. exists (Rabs c + 1). pose proof (Rabs_pos c). pose proof (Rle_abs c).
  split; [lra |]. late H. intros t [G F]. nra.
Qed.

(** ** Series *)

Lemma summable_from f N B : (forall k, span (fun t => Rabs (f t)) N k <= B) -> summable f.
Proof.
  intros H. set (g := fun t => Rabs (f t)) in *. exists (sum N g + B). intros T.
  assert (0 <= span g T N) by (apply sum_nonneg; intros; apply Rabs_pos).
  pose proof (sum_split T N g) as E. rewrite Nat.add_comm, sum_split in E. specialize (H T).
  fold g. lra.
Qed.

Lemma summable_span {f} : summable f -> exists B, forall N k, span (fun t => Rabs (f t)) N k <= B.
Proof.
  intros [B H]. exists B. intros N k. specialize (H (N + k)%nat). rewrite sum_split in H.
  assert (0 <= sum N (fun t => Rabs (f t))) by auto using sum_nonneg, Rabs_pos. lra.
Qed.

(** What a potential [D] loses pays for [f], up to errors that have a finite sum. *)
Lemma potential (D f e : vec) : summable e ->
  eventually (fun t => 0 <= D t /\ Rabs (f t) <= D t - D (S t) + e t) ->
  summable f /\ exists B, eventually (fun t => D t <= B).
Proof.
  intros [B E]%summable_span [N H].
  assert (Paid : forall k, span (fun t => Rabs (f t)) N k + D (N + k)%nat <= D N + B).
  { intros k. specialize (E N k). pose proof (span_telescopes D N k).
    enough (span (fun t => Rabs (f t)) N k
            <= span (fun t => D t - D (S t)) N k + span (fun t => Rabs (e t)) N k) by lra.
    unfold span. termwise i I. destruct (H (N + i)%nat); [lia |].
    pose proof (Rle_abs (e (N + i)%nat)). lra. }
  split.
  - apply (summable_from f N (D N + B)). intros k.
    specialize (Paid k). destruct (H (N + k)%nat); [lia | lra].
  - exists (D N + B), N. intros t T. specialize (Paid (t - N)%nat).
    replace (N + (t - N))%nat with t in Paid by lia.
    assert (0 <= span (fun t => Rabs (f t)) N (t - N)) by (apply sum_nonneg; auto using Rabs_pos).
    lra.
Qed.

Lemma summable_plus {f g} : summable f -> summable g -> summable (fun t => f t + g t).
Proof.
  intros [A F] [B G]. exists (A + B). intros T.
  eapply Rle_trans; [| apply Rplus_le_compat; [apply (F T) | apply (G T)]].
  termwise i I. apply Rabs_triang.
Qed.

Lemma summable_O {f g} : big_O f g -> summable g -> summable f.
Proof.
  intros (c & C & N & F) [B G]%summable_span. apply (summable_from f N (c * B)). intros k.
  apply Rle_trans with (c * span (fun t => Rabs (g t)) N k); [| specialize (G N k); nra].
  unfold span. termwise i I. pose proof (Rle_abs (g (N + i)%nat)).
  specialize (F (N + i)%nat ltac:(lia)). nra.
Qed.

Lemma summable_zero : summable (fun _ => 0).
Proof. exists 0. intros. rewrite sum_const, Rabs_R0. lra. Qed.

(** The sum of a series is the least bound on its partial sums. *)
Lemma total {f} : summable f -> exists L,
  (forall T, sum T (fun t => Rabs (f t)) <= L) /\
  forall e, 0 < e -> eventually (fun T => L - sum T (fun t => Rabs (f t)) <= e).
Proof.
  intros [B H]. set (s := fun T => sum T (fun t => Rabs (f t))).
  assert (G : Un_growing s) by (intros T; unfold s; simpl; pose proof (Rabs_pos (f T)); lra).
  destruct (growing_cv s G) as [L C]; [exists B; intros r [T ->]; apply H |].
  exists L. split; [exact (growing_ineq s L G C) |].
  intros e [N E]%C. exists N. intros T I%E. unfold R_dist, s in I. no_abs; lra.
Qed.

Lemma small_tails {f} : summable f ->
  forall e, 0 < e -> eventually (fun N => forall k, span (fun t => Rabs (f t)) N k <= e).
Proof.
  intros (L & Bound & Near)%total e E. late (Near e E). intros N H k.
  specialize (Bound (N + k)%nat). rewrite sum_split in Bound. lra.
Qed.

Lemma summable_vanishes {f} : summable f -> vanishes f.
Proof.
  intros F e E. late (small_tails F e E). intros t H. specialize (H 1%nat).
  cbn in H. rewrite Nat.add_0_r in H. lra.
Qed.

Lemma diverges {f} : ~ summable f ->
  forall N B, exists k, B < span (fun t => Rabs (f t)) N k.
Proof.
  intros F N B. apply NNPP. intros H. apply F, (summable_from f N B). intros k.
  apply Rnot_lt_le. eauto.
Qed.

(** A sequence that falls and has a finite sum is o(1/t). *)
Lemma falling_summable f : summable f -> monotone (fun t => - f t) ->
  eventually (fun t => 0 <= f t) -> little_o f (fun t => / INR t).
Proof.
  intros F Falls Pos e E.
  late (in_the_window (small_tails F (e / 3) ltac:(lra))) (in_the_window (monotone_later Falls))
       Pos (after 2).
  intros T Tail Later P Two. destruct (halves T Two) as (N & k & (-> & W & K) & Third).
  assert (INR k * f (N + k)%nat <= e / 3).
  { eapply Rle_trans; [| apply (Tail N W k)]. apply sum_at_least. intros i I.
    specialize (Later (N + i)%nat ltac:(lia) (N + k)%nat ltac:(lia)). no_abs; lra. }
  rewrite Rabs_pos_eq by assumption. apply le_div; [apply lt_0_INR; lia | nra].
Qed.

Lemma harmonic k : sum k (fun i => / INR (S i)) <= 1 + ln (INR (S k)).
Proof.
  enough (H : forall k, sum (S k) (fun i => / INR (S i)) <= 1 + ln (INR (S k))).
  { specialize (H k). cbn [sum] in H.
    assert (0 < / INR (S k)) by (apply Rinv_0_lt_compat, lt_0_INR; lia). lra. }
  clear k. induction k; [simpl; rewrite ln_1; lra |].
  change (sum (S (S k)) ?f) with (sum (S k) f + f (S k)). cbv beta.
  assert (P : 0 < INR (S k)) by (apply lt_0_INR; lia). rewrite (S_INR (S k)).
  pose proof (ln_tangent (INR (S k) + 1) (INR (S k)) ltac:(lra) P). unfold Rdiv in *. nra.
Qed.
