/* A stand-in for <portals4.h>, which no package carries: only its handles. They
 * are integers as in Sandia's library or, with -DSTRUCT_HANDLES, structs as in BXI's. */
#pragma once

#ifdef STRUCT_HANDLES
typedef struct {
    unsigned id;
} ptl_handle_any_t;
#define HANDLE(number) ((ptl_handle_any_t){number})
#define ID_OF(handle) (handle).id
#else
typedef unsigned ptl_handle_any_t;
#define HANDLE(number) ((ptl_handle_any_t)(number))
#define ID_OF(handle) (handle)
#endif

typedef ptl_handle_any_t ptl_handle_ct_t, ptl_handle_eq_t, ptl_handle_le_t, ptl_handle_md_t,
    ptl_handle_me_t, ptl_handle_ni_t;

#define PTL_INVALID_HANDLE HANDLE(0)
#define PTL_CT_NONE HANDLE(1)
#define PTL_EQ_NONE HANDLE(2)

typedef struct {
    ptl_handle_eq_t eq_handle;
    ptl_handle_ct_t ct_handle;
} ptl_md_t;

typedef struct {
    ptl_handle_ct_t ct_handle;
} ptl_le_t, ptl_me_t;

static inline int PtlHandleIsEqual(ptl_handle_any_t a, ptl_handle_any_t b)
{
    return ID_OF(a) == ID_OF(b);
}
