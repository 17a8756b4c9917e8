(** * The formulas of an exported study, and their orders of growth *)
From Theorycheck Require Export TheoremA.

(** Coq's own [Rpower 0 p] is 1. *)
Definition power base p := if Rlt_dec 0 base then Rpower base p else 0.
Definition on_class k r t := if Nat.eq_dec (t mod k) r then 1 else 0.

Lemma power_eq base p : 0 < base -> power base p = exp (p * ln base).
Proof. unfold power. now destruct Rlt_dec. Qed.

Lemma power_pos base p : 0 < base -> 0 < power base p.
Proof. intros B. rewrite power_eq by assumption. apply exp_pos. Qed.

Lemma ln_pos r : 1 < r -> 0 < ln r.
Proof. intros R. rewrite <- ln_1. apply ln_increasing; lra. Qed.

Ltac numbers := unfold below, at_most; lra.
Ltac positive := first [ lra | apply exp_pos | apply PI_RGT_0 | apply ln_pos; lra
  | first [ apply power_pos | apply pow_lt | apply Rinv_0_lt_compat | apply Rmult_lt_0_compat
          | apply Rplus_lt_0_compat ]; positive ].

Definition order (f : vec) a b := big_O f (scale a b).

Lemma order_weaken {f a b} a' b' : order f a b -> at_most a b a' b' -> order f a' b'.
Proof. intros F L. exact (O_trans F (scale_O L)). Qed.

Lemma order_bounded c f : (forall t, Rabs (f t) <= c) -> order f 0 0.
Proof. intros F. apply (O_by c), always. intros t. rewrite scale_one. specialize (F t). lra. Qed.

Lemma order_const c : order (fun _ => c) 0 0.
Proof. apply (order_bounded (Rabs c)). intros. lra. Qed.

Lemma order_sin f : order (fun t => sin (f t)) 0 0.
Proof. apply (order_bounded 1). intros. apply abs_between, SIN_bound. Qed.

Lemma order_cos f : order (fun t => cos (f t)) 0 0.
Proof. apply (order_bounded 1). intros. apply abs_between, COS_bound. Qed.

Lemma order_sign : order (fun t => (-1) ^ t) 0 0.
Proof. apply (order_bounded 1). intros. rewrite pow_1_abs. lra. Qed.

Lemma order_class k r : order (on_class k r) 0 0.
Proof. apply (order_bounded 1). intros. unfold on_class. destruct Nat.eq_dec; no_abs; lra. Qed.

Lemma order_abs {f a b} : order f a b -> order (fun t => Rabs (f t)) a b.
Proof.
  intros (c & C & F). exists c. split; [assumption |]. late F. intros. now rewrite Rabs_Rabsolu.
Qed.

Lemma order_plus {f g a b} : order f a b -> order g a b -> order (fun t => f t + g t) a b.
Proof. apply O_plus. Qed.

Lemma order_times {f g a b a' b'} :
  order f a b -> order g a' b' -> order (fun t => f t * g t) (a + a') (b + b').
Proof.
  intros F G. apply (O_trans (O_times F G)), O_le, always. intros t.
  rewrite scale_times, Rabs_pos_eq by apply Rlt_le, scale_pos. lra.
Qed.

Lemma exactly_const c : 0 < c -> exactly (fun _ => c) 0 0.
Proof.
  intros C. exists (Rabs (ln c)). apply always. intros t. split; [assumption |].
  unfold height. right. f_equal. ring.
Qed.

Lemma exactly_power {f a b} p : exactly f a b -> exactly (fun t => power (f t) p) (p * a) (p * b).
Proof.
  intros [c F]. exists (Rabs p * c). late F. intros t [P B]. split; [now apply power_pos |].
  rewrite power_eq, ln_exp by assumption.
  replace (_ - _) with (p * (ln (f t) - height a b t)) by (unfold height; ring).
  rewrite Rabs_mult. apply Rmult_le_compat_l; auto using Rabs_pos.
Qed.

(** Between two multiples of a regular sequence. *)
Lemma exactly_between {f a b} c d g : exactly f a b -> 0 < c ->
  eventually (fun t => c * f t <= g t <= d * f t) -> exactly g a b.
Proof.
  intros F C G. pose proof F as [k Pos]. apply exactly_regular in F as [Up Down].
  apply exactly_regular. split; [refine (O_trans _ Up) | refine (O_trans Down _)].
  - apply (O_by d). late Pos G. intros t [P _] B. rewrite Rabs_pos_eq; nra.
  - apply (O_by (/ c)). late Pos G. intros t [P _] B. split; [nra |].
    rewrite Rabs_pos_eq, Rmult_comm by lra. apply le_div; lra.
Qed.

Lemma exactly_leads {f g a b a' b'} :
  exactly f a b -> order g a' b' -> below a' b' a b -> exactly (fun t => f t + g t) a b.
Proof.
  intros F G B. apply (exactly_between (/ 2) 2 _ F); [lra |].
  destruct (proj2 (proj1 (exactly_regular _ _ _) F)) as (c & C & Large).
  late Large (O_o_trans G (scale_o B) (/ (2 * c)) ltac:(positive)).
  intros t [_ L]%abs_between S%abs_between. pose proof (scale_pos a b t).
  assert (scale a b t / (2 * c) <= f t / 2) by (apply div_le; lra). nra.
Qed.

Lemma exactly_ln {f a b} : exactly f a b -> 0 < a -> exactly (fun t => ln (f t)) 0 1.
Proof.
  intros [c F] A. apply (exactly_between (a / 2) (2 * a) _ (exactly_scale 0 1)); [lra |].
  late F (log_beyond 0) (@dominates (a / 2) 0 a b ltac:(numbers) c)
       (@dominates a b (2 * a) 0 ltac:(numbers) c).
  intros t [_ B%abs_between] L. rewrite scale_exp. unfold height in *.
  rewrite !Rmult_0_l, Rplus_0_l, Rmult_1_l, exp_ln by assumption. lra.
Qed.

(** An exponential falls faster than every power. *)
Lemma order_exp {f a b} : exactly f a b -> 0 < a -> order (fun t => exp (- f t)) (-4) 0.
Proof.
  intros [_ (c & C & Large)]%exactly_regular A. apply O_le.
  late Large (@scale_o 0 1 a b ltac:(numbers) (/ (4 * c)) ltac:(positive)) (log_beyond 0).
  intros t [_ L]%abs_between [_ S]%abs_between Pos.
  rewrite Rabs_pos_eq, scale_exp by apply Rlt_le, exp_pos. apply exp_le.
  assert (scale a b t / (4 * c) <= f t / 4) by (apply div_le; lra).
  rewrite (scale_exp 0 1) in S. unfold height in *.
  rewrite !Rmult_0_l, Rplus_0_l, Rmult_1_l, exp_ln in S by assumption. lra.
Qed.

(** ** Sequences c (t + s)^a log^b (t + s') *)

Definition shape s a s' b t := a * ln (INR t + s) + b * ln (ln (INR t + s')).
Definition follows (f : vec) a b :=
  exists c s s', 0 < c /\ eventually (fun t => f t = c * exp (shape s a s' b t)).

Lemma follows_power c s a : 0 < c -> follows (fun t => c * power (INR t + s) a) a 0.
Proof.
  intros C. exists c, s, 0. split; [assumption |]. late (beyond (- s)). intros t T.
  rewrite power_eq by lra. unfold shape. do 2 f_equal. ring.
Qed.

Lemma follows_logged c s a s' b : 0 < c ->
  follows (fun t => c * power (INR t + s) a * power (ln (INR t + s')) b) a b.
Proof.
  intros C. exists c, s, s'. split; [assumption |]. late (beyond (- s)) (beyond (1 - s')).
  intros t T T'.
  rewrite !power_eq by positive. unfold shape. rewrite exp_plus. ring.
Qed.

Lemma exactly_shifted s : exactly (fun t => INR t + s) 1 0.
Proof. apply (exactly_leads exactly_t (order_const s)). numbers. Qed.

Lemma follows_exactly {f a b} : follows f a b -> exactly f a b.
Proof.
  intros (c & s & s' & C & F).
  eapply exactly_same; [apply (exactly_times (exactly_const c C) (exactly_times
    (exactly_power a (exactly_shifted s)) (exactly_power b (exactly_ln
      (exactly_shifted s') Rlt_0_1))))
    | | lra ..].
  late F (beyond (- s)) (beyond (1 - s')). intros t -> T T'.
  rewrite !power_eq by positive. unfold shape. now rewrite exp_plus.
Qed.

Lemma shape_rises s a s' b : at_most 0 0 a b -> monotone (shape s a s' b).
Proof.
  intros Grows. set (far := 2 * Rabs b / a). unfold monotone.
  late (beyond (Rabs s + 2 * Rabs s' + 2)) (beyond (exp far - s')). intros t T Far.
  assert (0 < INR t + s /\ 1 < INR t + s' /\ INR t + s + 1 <= 2 * (INR t + s')) as (R & R' & Near)
    by (no_abs; lra).
  unfold shape. rewrite S_INR. replace (INR t + 1 + s) with (INR t + s + 1) by ring.
  replace (INR t + 1 + s') with (INR t + s' + 1) by ring.
  assert (Log : far <= ln (INR t + s')) by (rewrite <- (ln_exp far); apply ln_le;
    [apply exp_pos | lra]).
  set (r := INR t + s) in *. set (r' := INR t + s') in *. pose proof (ln_pos r' R') as L.
  destruct (loglog_step r' ltac:(lra) L) as [Low High].
  assert (0 < / ((r' + 1) * ln (r' + 1))) by positive.
  destruct Grows as [A | [<- B]]; [| nra]. apply div_le in Log; [| assumption].
  assert (Step : / (r + 1) <= ln (r + 1) - ln r) by (pose proof (ln_tangent (r + 1) r);
    unfold Rdiv in *; lra).
  assert (Key : Rabs b * / (r' * ln r') <= a * / (r + 1)).
  { apply div_le; [nra |]. replace (_ * (r' * ln r')) with (a * r' * ln r' / (r + 1)) by lra.
    apply le_div; [lra |]. pose proof (Rabs_pos b). nra. }
  revert Key. no_abs; nra.
Qed.

Lemma follows_rises {f a b} : follows f a b -> at_most 0 0 a b -> monotone f.
Proof.
  intros (c & s & s' & C & F) Grows. late F (next_round F) (shape_rises s a s' b Grows).
  intros t -> -> Up%exp_le. nra.
Qed.

Lemma follows_falls {f a b} : follows f a b -> at_most a b 0 0 ->
  eventually (fun t => 0 <= f (S t) <= f t).
Proof.
  intros (c & s & s' & C & F) Falls.
  late F (next_round F) (shape_rises s (- a) s' (- b) ltac:(unfold at_most in *; lra)).
  intros t -> -> Down.
  pose proof (exp_pos (shape s a s' b (S t))).
  assert (exp (shape s a s' b (S t)) <= exp (shape s a s' b t)) by (apply exp_le;
    unfold shape in *; lra).
  nra.
Qed.
