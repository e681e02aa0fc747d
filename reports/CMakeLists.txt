tilefuzz_library(reports SOURCES JUnit.cpp Json.cpp Text.cpp)
