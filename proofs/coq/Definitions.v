(** * What the theorems mean

    This is the one file that a reader has to compare with the paper. Games have [n] rows and [m]
    columns, counted from 0. The row player minimises, and the step is [1 / lambda t]. *)
Require Export Reals.
From Coquelicot Require Import Rbar Lub.
Open Scope R_scope.

(** ** Games *)

Definition vec := nat -> R.
Definition mat := nat -> nat -> R.

(** [f 0 + ... + f (n - 1)], and the largest of these. *)
Fixpoint sum n (f : vec) : R := match n with O => 0 | S k => sum k f + f k end.
Fixpoint largest n (f : vec) : R := match n with O => f O | S k => Rmax (largest k f) (f k) end.

Definition dot n (g x : vec) := sum n (fun i => g i * x i).
Definition strategy n (x : vec) := (forall i, (i < n)%nat -> 0 <= x i) /\ sum n x = 1.
Definition interior n (x : vec) := forall i, (i < n)%nat -> 0 < x i.

(** [C y], and the column player's payoff [x' C y]. *)
Definition loss m (C : mat) (y : vec) : vec := fun i => dot m (C i) y.
Definition payoff n m C (x y : vec) := dot n (loss m C y) x.
Definition best_response n m C x y :=
  strategy m y /\ forall w, strategy m w -> payoff n m C x w <= payoff n m C x y.

(** The paper's V(x), v* and semi-duality gap. Values.v shows that the infimum is attained. *)
Definition worst n m (C : mat) x := largest m (fun j => dot n (fun i => C i j) x).
Definition infimum n (F : vec -> R) : R := Glb_Rbar (fun r => exists x, strategy n x /\ r = F x).
Definition value n m C := infimum n (worst n m C).
Definition gap n m C x := worst n m C x - value n m C.
Definition optimal n m C x := strategy n x /\ gap n m C x = 0.

Definition norm1 n m (A : mat) := sum n (fun i => sum m (fun j => Rabs (A i j))).
Definition dist1 n (u x : vec) := sum n (fun i => Rabs (u i - x i)).
Definition dist2 n (u x : vec) := sqrt (sum n (fun i => (u i - x i) ^ 2)).

(** ** Sequences *)

Definition eventually (P : nat -> Prop) := exists N, forall t, (N <= t)%nat -> P t.
Definition big_O (f g : vec) := exists c, 0 < c /\ eventually (fun t => Rabs (f t) <= c * g t).
Definition little_o (f g : vec) := forall c, 0 < c -> eventually (fun t => Rabs (f t) <= c * g t).
Definition summable (f : vec) := exists B, forall T, sum T (fun t => Rabs (f t)) <= B.
Definition decay p : vec := fun t => Rpower (INR t) (- p).

(** ** Algorithm 1 *)

(** The distance-generating function is the sum of [psi] over the weights. It has the derivative
    [slope] at the weights that are [smooth]. *)
Record mirror_map := { psi : R -> R; slope : R -> R; smooth : R -> Prop }.
Definition pgd := {| psi w := w ^ 2 / 2; slope w := w; smooth w := True |}.
Definition hedge := {| psi w := w * ln w; slope w := ln w + 1; smooth w := 0 < w |}.

Definition bregman M a w := psi M a - psi M w - slope M w * (a - w).
Definition divergence M n (u x : vec) := sum n (fun i => bregman M (u i) (x i)).

(** Line 3 of the algorithm. *)
Definition mirror_step M n lambda (g x next : vec) :=
  let cost u := dot n g u - dot n g x + lambda * divergence M n u x in
  strategy n next /\ forall u, strategy n u -> cost next <= cost u.

(** Rounds count from [first] on, since t^-m has no value at the paper's round 0. *)
Definition run M n m (C : nat -> mat) (lambda : vec) first (x y : nat -> vec) :=
  strategy n (x first) /\ forall t, (first <= t)%nat ->
    0 < lambda t /\ best_response n m (C t) (x t) (y t) /\
    mirror_step M n (lambda t) (loss m (C t) (y t)) (x t) (x (S t)).

(** ** The paper's hypotheses, and its claim *)

Definition decomposable n m (C : nat -> mat) eps q := 0 < eps /\ 0 < q /\
  exists (A E : nat -> mat) (limit : vec) (nash : nat -> vec) bound,
    (forall t i j, C t i j = A t i j + E t i j) /\
    strategy n limit /\ (forall t, optimal n m (A t) (nash t)) /\
    big_O (fun t => dist1 n (nash t) limit) (decay q) /\
    big_O (fun t => norm1 n m (E t)) (decay eps) /\
    (forall t, norm1 n m (A t) <= bound).

Definition assumption_1 (lambda : vec) eps q :=
  ~ summable (fun t => / lambda t) /\
  summable (fun t => / lambda t ^ 2) /\
  summable (fun t => decay (Rmin eps q) t / lambda t).

Definition has_the_rate n m (C : nat -> mat) (lambda : vec) (x : nat -> vec) :=
  little_o (fun t => gap n m (C t) (x t)) (fun t => lambda t / INR t).

(** Theorem 1, for one method and an interior start. So it claims less than the paper does. *)
Definition theorem_1 M := forall n m C eps q lambda x y,
  decomposable n m C eps q -> assumption_1 lambda eps q ->
  run M n m C lambda 1 x y -> interior n (x 1%nat) ->
  has_the_rate n m C lambda x.

(** ** The further hypotheses *)

Definition strongly_convex M sigma := 0 < sigma /\
  (forall w, 0 < w < 1 -> smooth M w) /\
  forall w, 0 <= w <= 1 -> smooth M w ->
    derivable_pt_lim (psi M) w (slope M w) /\
    forall a, 0 <= a <= 1 -> sigma / 2 * (a - w) ^ 2 <= bregman M a w.
Definition smooth_at M n (x : vec) := forall i, (i < n)%nat -> smooth M (x i).

(** A run that meets (S). Methods.v shows this for PGD, and for Hedge from an interior start. *)
Definition plays M n m C lambda x := exists sigma first y,
  strongly_convex M sigma /\ run M n m C lambda first x y /\
  forall t, (first <= t)%nat -> smooth_at M n (x t).

Definition scale a b : vec := fun t => Rpower (INR t) a * Rpower (ln (INR t)) b.
Definition regular (f : vec) a b := big_O f (scale a b) /\ big_O (scale a b) f.
Definition monotone (f : vec) := eventually (fun t => f t <= f (S t)).
Definition bounded n m (C : nat -> mat) := big_O (fun t => norm1 n m (C t)) (fun _ => 1).

(** (H): the games are sharp about the set [Z], whose point [nearest x] is nearest to [x]. *)
Definition sharp n m (C : nat -> mat) (Z : vec -> Prop) (nearest : vec -> vec) rate :=
  (forall z, Z z -> strategy n z) /\
  (forall x, strategy n x ->
     Z (nearest x) /\ forall z, Z z -> dist2 n (nearest x) x <= dist2 n z x) /\
  exists mu c, 0 < mu /\ 0 < c /\ eventually (fun t =>
    (forall z, Z z -> gap n m (C t) z <= c * decay rate t) /\
    forall x, strategy n x -> mu * dist2 n (nearest x) x - c * decay rate t <= gap n m (C t) x).
