#ifndef cudafilters_AllFilters_h
#define cudafilters_AllFilters_h

#include "itkCudaBinaryDilateImageFilter.h"
#include "itkCudaBinaryErodeImageFilter.h"
#include "itkCudaBinaryMedianImageFilter.h"
#include "itkCudaBinaryMorphologicalClosingImageFilter.h"
#include "itkCudaBinaryMorphologicalOpeningImageFilter.h"
#include "itkCudaBlackTopHatImageFilter.h"
#include "itkCudaBoxMeanImageFilter.h"
#include "itkCudaConvolutionImageFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaGrayscaleDilateImageFilter.h"
#include "itkCudaGrayscaleErodeImageFilter.h"
#include "itkCudaGrayscaleFunctionDilateImageFilter.h"
#include "itkCudaGrayscaleFunctionErodeImageFilter.h"
#include "itkCudaGrayscaleMorphologicalClosingImageFilter.h"
#include "itkCudaGrayscaleMorphologicalOpeningImageFilter.h"
#include "itkCudaMeanImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaMorphologicalGradientImageFilter.h"
#include "itkCudaNeighborhoodOperatorImageFilter.h"
#include "itkCudaNoiseImageFilter.h"
#include "itkCudaRankImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "itkCudaWhiteTopHatImageFilter.h"

#endif
