// Portals 4 handles are opaque: integers in Sandia's library, structs in BXI's.
// Only PtlHandleIsEqual compares both. Types come from portals4_handles.h.
//
// The first rules sort the comparisons, the middle ones print "LINE: reason"
// for what is left to a person, and the last ones rewrite. The rewrites touch
// single tokens, so that operands keep their spacing and comments.

@initialize:python@
@@
from portals4_handles import examine, leave, report

@finalize:python@
@@
report("unit.c", "types.h")

@definition@
// The definition in a Portals library must not be made to call itself.
expression a, b;
binary operator op = {==, !=};
position p;
@@
PtlHandleIsEqual(...) { <... a op@p b ...> }

@script:python@
p << definition.p;
@@
examine(p)

@two_handles@
// Coccinelle follows typedefs to the struct, except in what a function returns.
typedef ptl_handle_any_t, ptl_handle_ct_t, ptl_handle_eq_t, ptl_handle_le_t;
typedef ptl_handle_md_t, ptl_handle_me_t, ptl_handle_ni_t;
{struct ptl_handle, ptl_handle_any_t, ptl_handle_ct_t, ptl_handle_eq_t, ptl_handle_le_t,
 ptl_handle_md_t, ptl_handle_me_t, ptl_handle_ni_t} a, b;
binary operator op = {==, !=};
position p != definition.p;
@@
a op@p b

@handle_and_zero@
{struct ptl_handle, ptl_handle_any_t, ptl_handle_ct_t, ptl_handle_eq_t, ptl_handle_le_t,
 ptl_handle_md_t, ptl_handle_me_t, ptl_handle_ni_t} h;
binary operator op = {==, !=};
position p != definition.p;
@@
(
  h op@p 0
|
  0 op@p h
)

@two_types@
type A, B;
A a;
B b;
binary operator op = {==, !=};
position p;
@@
a op@p b

@script:python@
p << two_types.p;
@@
examine(p)

@constant_and_unknown@
// Whatever is compared with one of the constants is a handle, though its type
// cannot be seen: the parameter of a macro, a member of a struct from another tree.
expression e;
identifier none =~ "^PTL_(INVALID_HANDLE|CT_NONE|EQ_NONE)$";
binary operator op = {==, !=};
position p != {definition.p, two_types.p};
@@
(
  e op@p none
|
  none op@p e
)

@script:python@
p << constant_and_unknown.p;
@@
examine(p)

@handle_and_other@
{struct ptl_handle, ptl_handle_any_t, ptl_handle_ct_t, ptl_handle_eq_t, ptl_handle_le_t,
 ptl_handle_md_t, ptl_handle_me_t, ptl_handle_ni_t} h;
expression e;
binary operator op = {==, !=};
position p != {definition.p, two_handles.p, handle_and_zero.p, constant_and_unknown.p};
@@
(
  h op@p e
|
  e op@p h
)

@script:python@
p << handle_and_other.p;
@@
leave(p, "a handle is compared with something that is not known to be one")

@as_operand disable unlikely, not_int1, not_int2, not_ptr1, not_ptr2@
struct ptl_handle h;
expression e, f;
binary operator op != {==, !=};
position p;
@@
(
  h op@p e
|
  e op@p h
|
  !@p h
|
  h ?@p e : f
)

@script:python@
p << as_operand.p;
@@
leave(p, "a handle is used as a number or a truth value")

@as_condition disable neg_if, ne_if@
struct ptl_handle h;
statement S, T;
position p;
@@
(
  if (h@p) S else T
|
  while (h@p) S
|
  for (...; h@p; ...) S
|
  switch (h@p) { }
)

@script:python@
p << as_condition.p;
@@
leave(p, "a handle is used as a number or a truth value")

@given_number disable drop_cast@
struct ptl_handle h;
constant c !~ "^PTL_";
type T;
position p;
@@
(
  h =@p c
|
  \( h \& (T) c@p \)
)

@script:python@
p << given_number.p;
@@
leave(p, "a handle is given a number")

@declared_as_number@
type H =~ "^ptl_handle_[a-z]+_t$";
identifier h;
constant c !~ "^PTL_";
position p;
@@
H h =@p c;

@script:python@
p << declared_as_number.p;
@@
leave(p, "a handle is given a number")

@rewrite disable commeq, commneq, is_zero, isnt_zero@
// 0 stands for "no handle", as it does in the fix that Open MPI made.
{struct ptl_handle, ptl_handle_any_t, ptl_handle_ct_t, ptl_handle_eq_t, ptl_handle_le_t,
 ptl_handle_md_t, ptl_handle_me_t, ptl_handle_ni_t} h;
expression e;
position p != {definition.p, handle_and_other.p};
@@
(
+ PtlHandleIsEqual(
  h
- ==@p 0
+ , PTL_INVALID_HANDLE)
|
+ PtlHandleIsEqual(
- 0 ==@p
  h
+ , PTL_INVALID_HANDLE)
|
+ !PtlHandleIsEqual(
  h
- !=@p 0
+ , PTL_INVALID_HANDLE)
|
+ !PtlHandleIsEqual(
- 0 !=@p
  h
+ , PTL_INVALID_HANDLE)
|
+ PtlHandleIsEqual(
  h
- ==@p
+ ,
  e
+ )
|
+ PtlHandleIsEqual(
  e
- ==@p
+ ,
  h
+ )
|
+ !PtlHandleIsEqual(
  h
- !=@p
+ ,
  e
+ )
|
+ !PtlHandleIsEqual(
  e
- !=@p
+ ,
  h
+ )
)
