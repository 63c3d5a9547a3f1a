// One call moves a program's ITK filters to the GPU.
#include "itkCudaFilterFactory.h"
#include "itkMedianImageFilter.h"

#include <iostream>

int
main()
{
  using Image = itk::Image<short, 3>;
  using Median = itk::MedianImageFilter<Image, Image>;

  itk::CudaFilterFactory::RegisterOneFactory();
  std::cout << "With the factory: " << Median::New()->GetNameOfClass() << '\n';

  itk::CudaFilterFactory::UnRegisterOneFactory();
  std::cout << "Without: " << Median::New()->GetNameOfClass() << '\n';
}
