// All that the plug-in sees of code that was compiled against ITK 5.4.0: it uses the base of all transforms, and none
// of the functions that this base has gained since.
extern const char transformBaseType __asm__("_ZTIN3itk21TransformBaseTemplateIdEE") __attribute__((weak));

extern "C" const void *
TransformBaseType()
{
  return &transformBaseType;
}
