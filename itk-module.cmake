set(CudaFilters_ITK_MODULES
  ITKCommon ITKAnisotropicSmoothing ITKBiasCorrection ITKBinaryMathematicalMorphology ITKConnectedComponents
  ITKConvolution ITKCurvatureFlow ITKDisplacementField ITKDistanceMap ITKImageFeature ITKImageFilterBase ITKImageFunction
  ITKImageGradient ITKImageGrid ITKImageIntensity ITKImageLabel ITKImageStatistics ITKLabelMap ITKLabelVoting
  ITKMathematicalMorphology ITKPDEDeformableRegistration ITKRegionGrowing ITKSmoothing ITKStatistics ITKThresholding
  ITKTransform ITKWatersheds)

# A build against an installed ITK reads this file for the list alone.
if(COMMAND itk_module)
  itk_module(CudaFilters
    ENABLE_SHARED
    DEPENDS ${CudaFilters_ITK_MODULES}
    EXCLUDE_FROM_DEFAULT
    DESCRIPTION "ITK's median, morphology, smoothing, resampling and label filters on NVIDIA GPUs, with the same pixels.")
endif()
