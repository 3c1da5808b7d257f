"""A process apart for native code, which can hang or abort."""
