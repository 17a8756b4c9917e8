(** * Theorem D: Hedge in games that are sharp about one strategy [u]

    The divergence from [u] is the weight that lies [outside] the support of [u], plus a part on the
    support. The whole contracts, and the root of the second part obeys the recursion (C). *)
From Theorycheck Require Export TheoremC.

Section Parts.
  Variables (n : nat) (u : vec).
  Hypothesis U : strategy n u.

  Definition outside (x : vec) := sum n (fun i => if Req_EM_T (u i) 0 then x i else 0).
  Definition on_support (x : vec) :=
    sum n (fun i => if Req_EM_T (u i) 0 then 0 else bregman hedge (u i) (x i)).

  Lemma two_parts x : divergence hedge n u x = on_support x + outside x.
  Proof.
    unfold on_support, outside. termwise i I.
    destruct Req_EM_T as [-> |]; [rewrite hedge_bregman |]; lra.
  Qed.

  Variable x : vec.
  Hypotheses (X : strategy n x) (inside : interior n x).

  Lemma term_bounds i : (i < n)%nat ->
    0 <= (u i - x i) ^ 2 / 4 <= bregman hedge (u i) (x i).
  Proof.
    intros I. pose proof (pow2_ge_0 (u i - x i)). split; [lra |].
    apply hellinger; [| split; [auto | eapply strategy_weight]]; eauto using strategy_weight.
  Qed.

  Lemma outside_nonneg : 0 <= outside x.
  Proof. apply sum_nonneg. intros i I%inside. destruct Req_EM_T; lra. Qed.

  Lemma support_terms i : (i < n)%nat ->
    0 <= if Req_EM_T (u i) 0 then 0 else bregman hedge (u i) (x i).
  Proof. intros I%term_bounds. destruct Req_EM_T; lra. Qed.

  Lemma on_support_nonneg : 0 <= on_support x.
  Proof. apply sum_nonneg, support_terms. Qed.

  (** A form of Pinsker's inequality. *)
  Lemma distance_by_parts : dist1 n u x <= INR n * (2 * sqrt (on_support x)) + outside x.
  Proof.
    rewrite <- sum_const. unfold outside. termwise i I.
    pose proof (sum_term n _ i support_terms I) as Term. fold (on_support x) in Term.
    cbv beta in Term.
    pose proof (sqrt_pos (on_support x)). pose proof (sqrt_sqrt _ on_support_nonneg).
    pose proof (term_bounds i I). specialize (inside i I). destruct Req_EM_T; no_abs; nra.
  Qed.

  (** While the divergence is at most [B], no weight on the support is below [/ spread B]. *)
  Definition spread B := 1 + sum n (fun i => exp ((B + 1) / u i - ln (u i))).

  Lemma spread_large B : 1 <= spread B.
  Proof. unfold spread.
  pose proof (sum_nonneg n _ (fun i _ => Rlt_le _ _ (exp_pos ((B + 1) / u i - ln (u i))))). lra.
  Qed.

  Lemma parts_by_distance B : divergence hedge n u x <= B ->
    on_support x <= spread B * dist2 n u x ^ 2 /\ outside x <= dist1 n u x.
  Proof.
    intros Bound. pose proof (spread_large B). rewrite dist2_squared. unfold on_support, outside.
    split.
    - termwise i I. pose proof (pow2_ge_0 (u i - x i)). destruct Req_EM_T; [nra |].
      pose proof (strategy_weight n u i U I). pose proof (inside i I) as W.
      assert (Term : bregman hedge (u i) (x i) <= B).
      { eapply Rle_trans; [| apply Bound].
        apply (sum_term n (fun i => bregman hedge (u i) (x i))); [| assumption].
        intros j J%term_bounds. lra. }
      rewrite hedge_bregman in *.
      assert (Floor : / x i <= spread B).
      { assert (ln (u i) - ln (x i) <= (B + 1) / u i) by (apply le_div; lra).
        pose proof (sum_term n _ i (fun i _ => Rlt_le _ _ (exp_pos ((B + 1) / u i - ln (u i)))) I).
        rewrite <- (exp_ln _ W), <- exp_Ropp. cbv beta in *.
        pose proof (exp_le (- ln (x i)) ((B + 1) / u i - ln (u i))). unfold spread. lra. }
      pose proof (ln_tangent (x i) (u i) W ltac:(lra)).
      assert (u i * ((u i - x i) / x i) - u i + x i = / x i * (u i - x i) ^ 2) by (field; lra). nra.
    - termwise i I. destruct Req_EM_T; no_abs; lra.
  Qed.

  Lemma square_below_distance : dist2 n u x ^ 2 <= dist1 n u x.
  Proof.
    rewrite dist2_squared. termwise i I.
    pose proof (strategy_weight n u i U I). pose proof (strategy_weight n x i X I). no_abs; nra.
  Qed.

  (** In one step, the weight outside falls by at most a share of the order of the step. *)
  Lemma outside_falls_slowly lambda g G next : 0 < lambda ->
    (forall i, (i < n)%nat -> Rabs (g i) <= G) -> mirror_step hedge n lambda g x next ->
    (1 - 2 * G / lambda) * outside x <= outside next.
  Proof.
    intros L Bounded Step. pose proof (Rinv_0_lt_compat _ L).
    pose proof (total_pos n lambda g x X inside) as Total.
    assert (hedge_total n lambda g x <= exp (G / lambda)).
    { apply dot_at_most; [assumption |]. intros i I%Bounded%abs_between. apply exp_le. unfold Rdiv.
      nra. }
    unfold outside. termwise i I. destruct Req_EM_T; [| lra].
    rewrite (the_mirror_step_is_hedge n lambda g x L X inside next Step i I). unfold hedge_next.
    rewrite <- Rmult_assoc. apply Rmult_le_compat_r; [now apply Rlt_le, inside |].
    apply Rle_trans with (exp (- (G / lambda)) * exp (- (G / lambda))).
    - rewrite <- exp_plus. eapply Rle_trans; [| apply exp_ineq1_le]. lra.
    - apply Rmult_le_compat; try apply Rlt_le, exp_pos.
      + rewrite exp_Ropp. now apply Rinv_le_contravar.
      + apply Bounded, abs_between in I. apply exp_le. unfold Rdiv. nra.
  Qed.
End Parts.

Section Run.
  Variables (n m : nat) (C : nat -> mat) (lambda : vec) (first : nat) (x y : nat -> vec).
  Variables (u : vec) (rate : R).
  Hypotheses (Run : run hedge n m C lambda first x y) (Start : interior n (x first)).
  Hypotheses (Bounded : bounded n m C) (Sharp : sharp n m C (eq u) (fun _ => u) rate).
  Hypotheses (Rate : 0 < rate) (Admissible : assumption_1 lambda rate rate).

  Let Played := hedge_plays n m C lambda first x y Run Start.
  Let Positive := late_positive Played.
  Let U : strategy n u := proj1 Sharp u eq_refl.
  Notation errors := (sharp_rate lambda rate).
  Notation D := (fun t => divergence hedge n u (x t)).
  Notation leak := (fun t => outside n u (x t)).
  Notation f := (fun t => gap n m (C t) (x t)).

  Lemma late_inside : eventually (fun t => 0 < / lambda t /\ strategy n (x t) /\ interior n (x t) /\
    0 <= on_support n u (x t) /\ 0 <= leak t).
  Proof.
    late (after first) (late_state Played). intros t T (L%Rinv_0_lt_compat & X & _).
    pose proof (hedge_stays_inside _ _ _ _ _ _ _ Run Start t T).
    auto 6 using on_support_nonneg, outside_nonneg.
  Qed.

  Lemma flat_at_u : big_O (fun t => gap n m (C t) u) (decay rate).
  Proof.
    pose proof Sharp as (_ & _ & mu & c & _ & Pos & H). destruct (sizes Played).
    exists c. split; [assumption |].
    late H. intros t [Flat _]. rewrite Rabs_pos_eq; auto using gap_nonneg.
  Qed.

  Lemma divergence_falls : exists mu c, 0 < mu /\ 0 < c /\ eventually (fun t =>
    D (S t) <= D t - mu * dist2 n u (x t) / lambda t + c * errors t / lambda t).
  Proof.
    pose proof Sharp as (_ & _ & mu & c & Mu & Pos & H).
    destruct (late_descent Played Bounded) as (K & Large & Descent).
    exists mu, (K + 2 * c). split; [assumption |]. split; [lra |].
    late late_inside Descent H. intros t (L & X & _) Step [Flat Steep].
    specialize (Step u U). specialize (Flat u eq_refl). specialize (Steep _ X).
    pose proof (decay_pos rate t). rewrite <- pow_inv in Step. unfold sharp_rate, Rdiv in *.
    set (eta := / lambda t) in *.
    assert (0 < eta * decay rate t /\ 0 < eta * eta) as [] by (split; nra).
    nra.
  Qed.

  Lemma controlled : exists L, 0 < L /\ eventually (fun t =>
    D t <= L * dist2 n u (x t) /\ sqrt (on_support n u (x t)) <= L * dist2 n u (x t)).
  Proof.
    destruct Admissible as (_ & Squares & Drift). rewrite Rmin_left in Drift by lra.
    destruct (weighted_gaps Played u Bounded U (summable_O
      (O_over lambda Positive flat_at_u) Drift) Squares)
      as (_ & B & Bound).
    pose proof (spread_large n u B) as Large. set (s := spread n u B) in *.
    assert (Rows : 1 <= INR n) by apply (le_INR 1), (sizes Played).
    exists ((s + 1) * INR n). split; [nra |]. late late_inside Bound.
    intros t (_ & X & Inside & Q & _) Below.
    destruct (parts_by_distance n u U _ X Inside B Below) as [Support Out]. fold s in Support.
    pose proof (square_below_distance n u U _ X). pose proof (dist1_dist2 n u (x t)).
    pose proof (dist2_nonneg n u (x t)). set (d := dist2 n u (x t)) in *. rewrite two_parts.
    split; [nra |].
    pose proof (sqrt_sqrt _ Q). assert (0 <= s * d) by nra.
    assert (sqrt (on_support n u (x t)) <= s * d); [| nra].
    assert (s * d ^ 2 <= (s * d) ^ 2) by nra. nra.
  Qed.

  (** The contraction (D). *)
  Lemma divergence_settles : exists c, settles lambda D (fun _ => c) errors.
  Proof.
    destruct divergence_falls as (mu & c & Mu & Pos & Falls), controlled as (L & Large & Control).
    pose proof (Rdiv_lt_0_compat _ _ Mu Large) as Share. eexists.
    apply (settles_by_contraction lambda Positive _ _ (mu / L) c Share Pos
      (steps_vanish _ _ Admissible)).
    late late_inside Falls Control. intros t (Eta & _ & _ & Q & Out) Step [Near _].
    split; [rewrite two_parts; lra |].
    assert (mu / L * divergence hedge n u (x t) <= mu * dist2 n u (x t)).
    { replace (mu * dist2 _ _ _) with (mu / L * (L * dist2 n u (x t))) by (field; lra). nra. }
    unfold Rdiv in *. nra.
  Qed.

  Lemma leak_below_divergence : big_O leak D.
  Proof. apply O_le. late late_inside. intros t (_ & _ & _ & Q & Out).
  rewrite two_parts, Rabs_pos_eq; lra. Qed.

  Lemma divergence_vanishes : vanishes D.
  Proof.
    destruct divergence_settles as [c Settles].
    apply (settles_to_zero lambda Positive Settles (proj1 Admissible)). now apply errors_vanish.
  Qed.

  Lemma by_the_leak :
    (monotone lambda -> little_o leak (fun t => lambda t / INR t) -> has_the_rate n m C lambda x) /\
    (steps_add_up lambda -> big_O leak errors -> big_O f errors).
  Proof.
    destruct divergence_falls as (mu & c & Mu & Pos & Falls), controlled as (L & Large & Control).
    destruct (late_norm Bounded) as (G & Size & Norm), (sizes Played) as [Rows Columns].
    pose proof (Rdiv_lt_0_compat mu (2 * L) Mu ltac:(lra)) as Share.
    set (h := fun t => sqrt (on_support n u (x t))).
    edestruct (from_a_distance lambda rate Positive Admissible f h (fun t => errors t + leak t))
      as [Mono Regular].
    - apply (settles_by_squares lambda Positive h _ _ (c + 2 * G) Share); [lra |].
      given (after first). late late_inside (next_round late_inside) Falls Control Norm.
      intros t (Eta & X & Inside & Q & Out) (_ & _ & _ & Q' & _) Step [_ Near] Small T.
      pose proof (decay_pos rate t). split; [apply sqrt_pos |]. split; [unfold sharp_rate; lra |].
      destruct (proj2 Run t T) as (Lambda & [Y _] & Mirror).
      pose proof (outside_falls_slowly n u _ X Inside _ _ G _ Lambda
                    (fun i I => Rle_trans _ _ _ (loss_bounded n m _ _ i Y I) Small) Mirror).
      assert (2 * (mu / (2 * L)) * h t <= mu * dist2 n u (x t)).
      { replace (mu * dist2 _ _ _) with (2 * (mu / (2 * L)) * (L * dist2 n u (x t))) by (field;
          lra).
        unfold h. nra. }
      unfold h at 1 2. rewrite !pow2_sqrt by assumption. rewrite !two_parts in Step.
      assert (0 < errors t) by (unfold sharp_rate; lra). unfold Rdiv in *.
      set (eta := / lambda t) in *.
      assert (0 <= outside n u (x t) * eta /\ 0 <= errors t * eta) as [] by (split; nra). nra.
    - apply o_plus;
        [now apply errors_vanish | exact (O_o_trans leak_below_divergence divergence_vanishes)].
    - destruct flat_at_u as (d & Flat & Optimal). apply (O_by (d + G * (2 * INR n + 1))).
      late late_inside Norm Optimal.
      intros t (Eta & X & Inside & _ & Out) Small [_ AtU]%abs_between.
      rewrite Rabs_pos_eq by now apply gap_nonneg.
      pose proof (gap_lipschitz n m Columns (C t) (x t) u) as Lip. rewrite dist1_sym in Lip.
      pose proof (distance_by_parts n u U _ X Inside) as Far. fold (h t) in Far.
      pose proof (dist1_nonneg n u (x t)). assert (0 <= h t) by apply sqrt_pos.
      assert (0 <= G * INR n) by (pose proof (pos_INR n); nra). pose proof (decay_pos rate t).
      assert (norm1 n m (C t) * dist1 n u (x t) <= G * (INR n * (2 * h t) + outside n u (x t)))
        by nra.
      unfold sharp_rate. split; nra.
    - split; [intros Rising Leak; now apply Mono, o_plus; [| apply errors_for_monotone |] |].
      intros Steps Leak. refine (Regular Steps (O_plus (O_le _ _ _) Leak)).
      late (errors_pos lambda rate Positive). intros. rewrite Rabs_pos_eq; lra.
  Qed.

  Theorem theorem_D :
    (monotone lambda -> has_the_rate n m C lambda x) /\
    (forall alpha nu, regular lambda alpha nu -> below alpha nu 1 0 -> big_O f errors) /\
    (steps_add_up lambda -> interior n u -> big_O f errors).
  Proof.
    destruct by_the_leak as [Mono Regular], divergence_settles as [c Settles]. repeat split.
    - intros Rising. apply (Mono Rising), (O_o_trans leak_below_divergence).
      apply (settles_for_monotone lambda Positive Settles Rising (o_times c divergence_vanishes)).
      now apply errors_for_monotone.
    - intros alpha nu Steps Slow.
      apply Regular; [exists alpha, nu; unfold at_most, below in *; split; [assumption | lra] |].
      apply exactly_regular in Steps. apply (O_trans leak_below_divergence).
      apply (settles_for_steady lambda Positive Settles _ (exactly_steady (exactly_inverse Steps))
               (errors_steady lambda rate Positive Steps) (errors_pos lambda rate Positive)).
      + refine (O_o_trans (g :=
          scale 0 0) (O_by (Rabs c) _ _ _) (o_O_trans (scale_o _) (reach lambda Steps))).
        * apply always. intros. rewrite scale_one. lra.
        * unfold below in *. lra.
      + apply O_le. late (errors_pos lambda rate Positive). intros. rewrite Rabs_pos_eq; lra.
    - intros Steps Inside. apply (Regular Steps), O_le. late (errors_pos lambda rate Positive).
      intros t E.
      unfold outside. rewrite (sum_ext _ _ (fun _ => 0)), sum_const, Rmult_0_r, Rabs_R0; [lra |].
      intros i I%Inside. destruct Req_EM_T; lra.
  Qed.
End Run.
