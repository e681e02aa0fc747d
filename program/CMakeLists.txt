tilefuzz_library(program SOURCES
  Advice.cpp
  Analysis.cpp
  Artifact.cpp
  ArtifactJson.cpp
  Builder.cpp
  Element.cpp
  Features.cpp
  HostDescriptors.cpp
  Lexer.cpp
  MappedArray.cpp
  Op.cpp
  ParseAdvice.cpp
  ParseHeader.cpp
  ParseKernel.cpp
  ParseRegions.cpp
  ParseSource.cpp
  ParseTensors.cpp
  Printer.cpp
  Program.cpp
  Recipe.cpp
  SkippedPasses.cpp
  Source.cpp
  Tensor.cpp
  TextFile.cpp
  Type.cpp
  Typing.cpp
  TypingArithmetic.cpp
  TypingMemory.cpp
  TypingOperands.cpp
  TypingRegions.cpp
  TypingShapes.cpp
  Verifier.cpp
  Version.cpp
  edit/Axes.cpp
  edit/Cleanups.cpp
  edit/Graph.cpp
  edit/Names.cpp
  edit/Rewrite.cpp
  edit/Windows.cpp)

tilefuzz_test(program
  SOURCES test/AnalysisTest.cpp test/ArtifactJsonTest.cpp test/ElementTest.cpp
          test/ParseErrorTest.cpp test/RecipeTest.cpp test/SkippedPassesTest.cpp
          test/TensorTest.cpp test/TextFileTest.cpp test/TextTest.cpp
          test/AdviceTest.cpp test/SourceTest.cpp
          test/HostDescriptorsTest.cpp
  LINK tilefuzz-program)
