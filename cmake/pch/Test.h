// The third-party headers that tests need, precompiled once.

#include "Standard.h"

// As GoogleTest's CMake target defines it for the files that use this header.
#define GTEST_HAS_PTHREAD 1
#include <gmock/gmock.h>
#include <gtest/gtest.h>
