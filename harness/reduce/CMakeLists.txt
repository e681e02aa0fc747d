tilefuzz_library(reduce
  SOURCES
    Candidates.cpp
    FreshBuffers.cpp
    Minimizer.cpp
    Reshaping.cpp
    Search.cpp
    Size.cpp
    Trace.cpp
    reducers/Accesses.cpp
    reducers/Advice.cpp
    reducers/Branches.cpp
    reducers/CleanUp.cpp
    reducers/Combiners.cpp
    reducers/Extents.cpp
    reducers/DTypes.cpp
    reducers/Inputs.cpp
    reducers/Launch.cpp
    reducers/Loops.cpp
    reducers/Options.cpp
    reducers/Rank.cpp
    reducers/Stores.cpp
    reducers/Values.cpp
  LINK tilefuzz-program tilefuzz-oracle)

add_subdirectory(ir)

tilefuzz_test(reduce
  SOURCES
    test/DetailReducersTest.cpp
    test/GraphReducersTest.cpp
    test/MinimizerTest.cpp
    test/Predicates.cpp
    test/RegionReducersTest.cpp
    test/SearchTest.cpp
    test/ShapeReducersTest.cpp
  LINK tilefuzz-reduce tilefuzz-generator)
