itk_module(CudaFilters
  ENABLE_SHARED
  DEPENDS
    ITKBinaryMathematicalMorphology
    ITKCommon
    ITKConvolution
    ITKImageFilterBase
    ITKImageIntensity
    ITKLabelVoting
    ITKMathematicalMorphology
    ITKSmoothing
    ITKThresholding
  EXCLUDE_FROM_DEFAULT
  DESCRIPTION "ITK's median, morphology and smoothing filters on NVIDIA GPUs, with the same pixels."
)
