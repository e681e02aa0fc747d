tilefuzz_library(reports SOURCES JUnit.cpp Json.cpp Markdown.cpp Text.cpp)

tilefuzz_test(reports SOURCES test/ReportsTest.cpp LINK tilefuzz-reports)
