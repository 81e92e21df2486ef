/* What Coccinelle is told of <portals4.h>; never compiled. Every handle type
 * leads to one struct, so that a rule about it also sees through a program's
 * own typedefs. */
typedef struct ptl_handle ptl_handle_any_t;
typedef struct ptl_handle ptl_handle_ct_t;
typedef struct ptl_handle ptl_handle_eq_t;
typedef struct ptl_handle ptl_handle_le_t;
typedef struct ptl_handle ptl_handle_md_t;
typedef struct ptl_handle ptl_handle_me_t;
typedef struct ptl_handle ptl_handle_ni_t;

extern ptl_handle_any_t PTL_INVALID_HANDLE;
extern ptl_handle_ct_t PTL_CT_NONE;
extern ptl_handle_eq_t PTL_EQ_NONE;

typedef struct ptl_md {
    ptl_handle_eq_t eq_handle;
    ptl_handle_ct_t ct_handle;
} ptl_md_t;

typedef struct ptl_le {
    ptl_handle_ct_t ct_handle;
} ptl_le_t;

typedef struct ptl_me {
    ptl_handle_ct_t ct_handle;
} ptl_me_t;
