tilefuzz_library(minimizer
  SOURCES
    Cleanups.cpp
    FreshBuffers.cpp
    Minimizer.cpp
    Names.cpp
    Reshaping.cpp
    Search.cpp
    Size.cpp
    Trace.cpp
    reducers/Accesses.cpp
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

tilefuzz_test(minimizer
  SOURCES
    test/DetailReducersTest.cpp
    test/GraphReducersTest.cpp
    test/MinimizerTest.cpp
    test/Predicates.cpp
    test/RegionReducersTest.cpp
    test/SearchTest.cpp
    test/ShapeReducersTest.cpp
  LINK tilefuzz-minimizer tilefuzz-generator)
