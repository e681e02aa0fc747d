tilefuzz_library(generator SOURCES
  Access.cpp
  Advisor.cpp
  Array.cpp
  Branch.cpp
  Draft.cpp
  Emit.cpp
  Engine.cpp
  Frames.cpp
  Generator.cpp
  Indices.cpp
  Inputs.cpp
  Layout.cpp
  Loop.cpp
  Moves.cpp
  Mutator.cpp
  Operands.cpp
  Outputs.cpp
  Preview.cpp
  Quality.cpp
  Style.cpp
  View.cpp
  mutations/Graft.cpp
  mutations/Insertions.cpp
  mutations/Ops.cpp
  mutations/Whole.cpp
  rules/Attention.cpp
  rules/Bends.cpp
  rules/Branches.cpp
  rules/Combiners.cpp
  rules/Dots.cpp
  rules/Edges.cpp
  rules/Elementwise.cpp
  rules/Graphs.cpp
  rules/Idioms.cpp
  rules/Ladders.cpp
  rules/Library.cpp
  rules/Loops.cpp
  rules/Ordered.cpp
  rules/Product.cpp
  rules/Running.cpp
  rules/ScaledDots.cpp
  rules/Shapes.cpp
  rules/Shuffles.cpp
  rules/Sources.cpp
  LINK tilefuzz-oracle tilefuzz-program)

tilefuzz_test(generator SOURCES
  test/AdvisorTest.cpp
  test/DeterminismTest.cpp
  test/GraphsTest.cpp
  test/MutatorTest.cpp
  test/OptionsTest.cpp
  test/ReachTest.cpp
  test/SoundnessTest.cpp
  test/ValidityTest.cpp
  LINK tilefuzz-generator)
