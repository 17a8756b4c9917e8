(** * What an exported study uses: tables of fractions, and Theorem B for its kind of formula *)
Require Export ZArith List.
From Theorycheck Require Export Methods TheoremB Formulas.
Export ListNotations.

Definition fractions (denominator : Z) (row : list Z) : vec :=
  fun i => IZR (nth i row 0%Z) / IZR denominator.
Definition table (denominator : Z) (rows : list (list Z)) : mat :=
  fun i => fractions denominator (nth i rows []).

(** ** Checks by computation *)

Fixpoint whole_sum n (f : nat -> Z) : Z := match n with O => 0 | S k => whole_sum k f + f k end.
Definition each n (test : nat -> bool) := forallb test (seq 0 n).

Lemma each_true {n test} : each n test = true -> forall i, (i < n)%nat -> test i = true.
Proof. intros H i I. apply (proj1 (forallb_forall _ _) H), in_seq. lia. Qed.

Lemma whole_sum_real n f : IZR (whole_sum n f) = sum n (fun i => IZR (f i)).
Proof. induction n; simpl; [| rewrite plus_IZR, IHn]; reflexivity. Qed.

(** The weights are at least [least], and sum to the denominator. *)
Definition weights_ok n least d (x : list Z) :=
  ((0 <? d) && each n (fun i => least <=? nth i x 0) && (whole_sum n
    (fun i => nth i x 0) =? d))%Z%bool.

Lemma weights_sound n least d x : (0 <= least)%Z -> weights_ok n least d x = true ->
  0 < IZR d /\ strategy n (fractions d x) /\ ((0 < least)%Z -> interior n (fractions d x)).
Proof.
  unfold weights_ok. rewrite !Bool.andb_true_iff, Z.ltb_lt, Z.eqb_eq.
  intros Least [[D%IZR_lt Large] Total]. pose proof (each_true Large) as Each. cbv beta in Each.
  unfold fractions. repeat split; [assumption | | |].
  - intros i I%Each%Z.leb_le. apply le_div; [assumption |]. rewrite Rmult_0_l. apply IZR_le. lia.
  - rewrite (sum_ext _ _ (fun i => / IZR d * IZR (nth i x 0%Z))) by (intros; lra).
    rewrite <- sum_times, <- whole_sum_real, Total. field. lra.
  - intros Pos i I%Each%Z.leb_le. apply Rdiv_lt_0_compat; [apply IZR_lt; lia | assumption].
Qed.

(** No column gains more than [v] against [x], and no row loses less against [y]. *)
Definition saddle_ok n m d rows dx x dy y v := (let entry i j := nth j (nth i rows []) 0 in
  (0 <? d) && weights_ok n 0 dx x && weights_ok m 0 dy y &&
  each m (fun j => whole_sum n (fun i => entry i j * nth i x 0) <=? v) &&
  each n (fun i => v * dy <=? whole_sum m (fun j => entry i j * nth j y 0) * dx))%Z%bool.

Lemma dot_fractions n d (g : nat -> Z) dx x : 0 < IZR d -> 0 < IZR dx ->
  dot n (fun i => IZR (g i) / IZR d) (fractions dx x)
  = / (IZR d * IZR dx) * IZR (whole_sum n (fun i => g i * nth i x 0)%Z).
Proof.
  intros. rewrite whole_sum_real. termwise i I. unfold fractions. rewrite mult_IZR. field. lra.
Qed.

Theorem saddle_sound n m d rows dx x dy y v : saddle_ok n m d rows dx x dy y v = true ->
  optimal n m (table d rows) (fractions dx x).
Proof.
  unfold saddle_ok. rewrite !Bool.andb_true_iff, Z.ltb_lt. intros [[[[D%IZR_lt X] Y] Upper] Lower].
  apply weights_sound in X as (DX & X & _), Y as (DY & Y & _); try lia.
  apply (saddle n m (strategy_size _ _ X) (strategy_size _ _ Y) _ _ _ (/
    (IZR d * IZR dx) * IZR v) X Y).
  - intros j J%(each_true Upper)%Z.leb_le%IZR_le. unfold table, fractions at 1.
    rewrite dot_fractions by assumption.
    apply Rmult_le_compat_l; [apply Rlt_le; positive | assumption].
  - intros i I%(each_true Lower)%Z.leb_le%IZR_le. unfold loss, table, fractions at 1.
    rewrite dot_fractions by assumption. rewrite !mult_IZR in I.
    set (total := IZR (whole_sum _ _)) in *.
    replace (/ (_ * IZR dy) * total) with (/ (IZR d * IZR dx) * (total * IZR dx / IZR dy))
      by (field; lra).
    apply Rmult_le_compat_l; [apply Rlt_le; positive | now apply le_div].
Qed.

(** ** Games *)

(** A sum of matrices, each times a formula in the round. *)
Fixpoint terms (parts : list (vec * mat)) t i j : R :=
  match parts with [] => 0 | (f, B) :: rest => f t * B i j + terms rest t i j end.

(** The games of a cycle in turn, times a size, plus vanishing terms. *)
Definition family (size : vec) (cycle : list mat) parts : nat -> mat := fun t i j =>
  size t * nth (t mod length cycle) cycle (fun _ _ => 0) i j + terms parts t i j.

Lemma terms_order n m a b parts : Forall (fun part => order (fst part) a b) parts ->
  order (fun t => norm1 n m (terms parts t)) a b.
Proof.
  induction 1 as [| [f B] rest F _ IH].
  - apply O_le, always. intros t. unfold norm1. simpl.
    rewrite !sum_const, Rabs_R0, !Rmult_0_r, Rabs_R0.
    apply Rlt_le, scale_pos.
  - pose proof (order_weaken a b (order_times (order_abs F) (order_const
      (norm1 n m B))) ltac:(numbers))
      as First.
    refine (O_trans (O_le _ _ _) (order_plus First IH)). apply always. intros t.
    rewrite Rabs_pos_eq, <- norm1_scaled by apply norm1_nonneg. now apply norm1_split.
Qed.

Lemma one_game n m A : (0 < n)%nat -> (0 < m)%nat ->
  exists u, Forall (fun B => optimal n m B u) [A].
Proof. intros N M. destruct (optimal_exists n m N M A) as [u U]. exists u. now constructor. Qed.

Lemma unscaled : eventually (fun _ => 0 <= 1 <= 1).
Proof. apply always. intros. lra. Qed.

Lemma steps_diverge {lambda alpha nu} : follows lambda alpha nu -> at_most alpha nu 1 1 ->
  ~ summable (fun t => / lambda t).
Proof.
  intros L%follows_exactly%exactly_inverse Slow B%(summable_below L). unfold below, at_most in *.
  lra.
Qed.

(** The last two hypotheses are the two finite sums of Assumption 1. *)
Theorem exported M n m size cycle parts lambda x alpha nu a b :
  plays M n m (family size cycle parts) lambda x -> cycle <> [] ->
  (exists u, Forall (fun A => optimal n m A u) cycle) ->
  eventually (fun t => 0 <= size (S t) <= size t) ->
  Forall (fun part => order (fst part) a b) parts -> at_most a b 0 0 ->
  follows lambda alpha nu ->
  below (-2 * alpha) (-2 * nu) (-1) (-1) -> below (a - alpha) (b - nu) (-1) (-1) ->
  has_the_rate n m (family size cycle parts) lambda x.
Proof.
  intros Played Games [u Common] Size Small%(terms_order n m) Fading Schedule Squares Drift.
  pose proof (follows_exactly Schedule) as Regular.
  apply (scaled_periodic_games M n m _ lambda x (length cycle) size
           (fun r => nth r cycle (fun _ _ => 0)) (terms parts) u Played); auto.
  - destruct cycle; [easy | simpl; lia].
  - intros r R. apply (proj1 (Forall_forall _ _) Common), nth_In, R.
  - apply (O_trans (order_weaken 0 0 Small Fading)), O_le, always. intros.
    rewrite scale_one, Rabs_R1. lra.
  - apply (follows_rises Schedule). unfold below, at_most in *. lra.
  - apply (negligible_O (exactly_O (exactly_squares Regular))). now apply negligible_scale.
  - apply (negligible_O (order_times Small (exactly_O (exactly_inverse Regular)))).
    now apply negligible_scale.
Qed.
