// The third-party headers that tests need, precompiled once.

#include "Standard.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
