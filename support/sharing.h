/* What the units of one derivative share through its context. Objects hold this layout and these bits, so a change
   needs a new version in the names of the entry points. */
#ifndef AUTODIFF_SUPPORT_SHARING_H
#define AUTODIFF_SUPPORT_SHARING_H

enum { SHARING_BYTES = 48, ARGUMENT_BYTES = 16 };

/* What has happened so far in the outermost call. */
enum SharingFlag {
  KEEPS_BLOCKS = 1 << 0,      /* its caller may be handed pointers, and then owns their shadows */
  STORED_POINTER = 1 << 1,    /* in memory that may be that caller's */
  HAS_STATE = 1 << 2,         /* a static may hold a derivative */
  EXPOSED_STATE = 1 << 3,     /* and the user's code without derivatives may read it */
  LEAKED_TO_CODE = 1 << 4,    /* unknown code was given a derivative */
  LEAKED_TO_FILES = 1 << 5,   /* a file may have been */
  IS_QUIET = 1 << 6,          /* the call under way was given nothing that varies, so it loses nothing */
  HAS_UNSET_SHADOWS = 1 << 7, /* the user's shadows have pointers to structs with no floats, which may be anything */
  IS_SOLITARY = 1 << 8,       /* its mode cannot communicate */
  DEFERS_FREES = 1 << 9,      /* a reverse sweep may use a block that another unit frees */
  IS_REPEATED = 1 << 10,      /* the call under way is in a checkpointed loop */
  HAS_SET_BYTES = 1 << 11     /* the user's shadows have no pointer to bytes, which might be anything */
};

/* What a unit does with a static. */
enum StaticUse { USE_ANY = 1 << 0, USE_VARIES = 1 << 1, USE_ESCAPES = 1 << 2 };

#endif
