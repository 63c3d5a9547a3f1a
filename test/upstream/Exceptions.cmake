# These pass in `auto` mode. In `gpu` mode the filter refuses to run on the CPU.
set(cases_that_need_the_cpu
  itkCurvatureAnisotropicDiffusionImageFilterTest # It observes the iterations.

  # These stream a measurement.
  itkLabelStatisticsImageFilterTest_2
  itkLabelStatisticsImageFilterTest_3
  itkStatisticsImageFilterTest_3
  MinimumMaximumFixture

  itkResampleImageTest2Streaming # ITK requests too little input, and an unchanged program gets ITK's pixels.
  itkConnectedComponentImageFilterTooManyObjectsTest) # It expects ITK's error.

# These pass, but the factory does not replace their filters for the template arguments that they use.
set(cases_of_other_types
  # Colours, vectors, tensors and adaptors.
  itkDiscreteGaussianImageFilterTest2
  itkRecursiveGaussianImageFilterOnTensorsTest
  itkRecursiveGaussianImageFilterOnVectorImageTest
  itkResampleImageTest5
  itkResampleImageTest6
  itkSmoothingRecursiveGaussianImageFilterOnImageAdaptorTest
  itkSmoothingRecursiveGaussianImageFilterOnImageOfVectorTest
  itkSmoothingRecursiveGaussianImageFilterOnVectorImageTest

  # One or four dimensions, or from two to three.
  itkRecursiveGaussianScaleSpaceTest1
  itkResampleImageTest8
  itkSignedMaurerDistanceMapImageFilterTest4D

  itkMorphologicalGradientImageFilterTest # With a BinaryBallStructuringElement.
  itkRelabelComponentImageFilterTest) # With labels of 64 bits, which a build for CI leaves out.

# It checks the exact region that a streamed filter requests. Ours begins a row later, and holds all that is read.
set(cases_that_fail itkResampleImageTest7)
