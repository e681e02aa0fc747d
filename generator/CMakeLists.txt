tilefuzz_library(generator SOURCES
  Access.cpp
  Draft.cpp
  Emit.cpp
  Engine.cpp
  Frames.cpp
  Generator.cpp
  Indices.cpp
  Inputs.cpp
  Layout.cpp
  Loop.cpp
  Operands.cpp
  Outputs.cpp
  Preview.cpp
  Quality.cpp
  Style.cpp
  rules/Bends.cpp
  rules/Dots.cpp
  rules/Elementwise.cpp
  rules/Idioms.cpp
  rules/Loops.cpp
  rules/Shapes.cpp
  rules/Sources.cpp
  LINK tilefuzz-oracle tilefuzz-program)

tilefuzz_test(generator SOURCES
  test/DeterminismTest.cpp
  test/OptionsTest.cpp
  test/ValidityTest.cpp
  LINK tilefuzz-generator)
