tilefuzz_library(oracle SOURCES
  Access.cpp
  Atomics.cpp
  Bitcast.cpp
  Breaches.cpp
  Buffer.cpp
  BufferAccess.cpp
  Buffers.cpp
  Cast.cpp
  Chains.cpp
  Combine.cpp
  Combiner.cpp
  Contract.cpp
  ContractJson.cpp
  Dot.cpp
  Elementwise.cpp
  Enclosure.cpp
  Evaluator.cpp
  Explanation.cpp
  FloatArithmetic.cpp
  Format.cpp
  Functions.cpp
  Histogram.cpp
  History.cpp
  Instance.cpp
  InstanceDiagnostics.cpp
  IntegerArithmetic.cpp
  Lanewise.cpp
  Library.cpp
  Matrix.cpp
  Moves.cpp
  OpenSum.cpp
  Oracle.cpp
  Philox.cpp
  RealFunctions.cpp
  Reduce.cpp
  ScaledFactor.cpp
  Schedule.cpp
  Series.cpp
  Sort.cpp
  Tile.cpp
  Welford.cpp
  ZeroFactors.cpp
  simulation/Heap.cpp
  simulation/RandomTarget.cpp
  simulation/RealArithmetic.cpp
  simulation/Simulation.cpp
  simulation/Units.cpp
  LINK tilefuzz-program)
target_link_libraries(tilefuzz-oracle PRIVATE Eigen3::Eigen)

tilefuzz_test(oracle
  SOURCES test/CombinerTest.cpp test/ContractTest.cpp test/ConversionTest.cpp
          test/EvaluatorTest.cpp test/ExplanationTest.cpp test/LeniencyTest.cpp
          test/LibraryTest.cpp test/MemoryTest.cpp test/OpsTest.cpp
          test/PredictionTest.cpp test/ScheduleTest.cpp test/SoundnessTest.cpp
          test/WelfordTest.cpp test/ScaledDotTest.cpp test/DescriptorTest.cpp
          test/SortAndRandomTest.cpp
  LINK tilefuzz-oracle)
target_include_directories(oracle-test SYSTEM
                           PRIVATE ${TILEFUZZ_CUDA_INCLUDE_DIR})
