#include "wrapping/viewer/Window.h"

#include <list>
#include <vtkActor2D.h>
#include <vtkCallbackCommand.h>
#include <vtkImageData.h>
#include <vtkImageMapper.h>
#include <vtkNew.h>
#include <vtkRenderWindow.h>
#include <vtkRenderWindowInteractor.h>
#include <vtkRenderer.h>

namespace cudafilters::viewer
{
namespace
{
class Window
{
public:
  explicit Window(Screen & screen)
    : m_Screen(screen)
  {
    // Without a display VTK makes a window that nobody sees, and without OpenGL it crashes.
    if (m_Window->IsA("vtkEGLRenderWindow") != 0 || m_Window->IsA("vtkOSOpenGLRenderWindow") != 0 ||
        m_Window->SupportsOpenGL() == 0)
    {
      throw std::runtime_error("view needs a display with OpenGL; a filter's --preview draws a picture without one");
    }

    const vtkNew<vtkImageMapper> mapper;
    mapper->SetInputData(m_Picture);
    mapper->SetColorWindow(255);
    mapper->SetColorLevel(127.5);
    const vtkNew<vtkActor2D> actor;
    actor->SetMapper(mapper);
    const vtkNew<vtkRenderer> renderer;
    renderer->AddViewProp(actor);

    const int * desktop = m_Window->GetScreenSize();
    m_Window->SetSize(std::min(1400, desktop[0]), std::min(1000, desktop[1] * 9 / 10));
    m_Window->SetMultiSamples(0);
    m_Window->AddRenderer(renderer);
    m_Interactor->SetRenderWindow(m_Window);
    m_Interactor->SetInteractorStyle(nullptr);
    Connect();
  }

  void
  Run()
  {
    Draw();
    m_Interactor->Initialize();
    m_Interactor->CreateRepeatingTimer(10);
    m_Interactor->Start();
  }

private:
  void
  Connect()
  {
    using Button = Screen::Button;
    const auto wheel = [this](int notches) {
      m_Screen.TurnWheel(Pointer(), notches, m_Interactor->GetControlKey() != 0);
    };
    On({ vtkCommand::LeftButtonPressEvent, vtkCommand::LeftButtonDoubleClickEvent },
       [this] { m_Screen.Press(Button::Left, Pointer()); });
    On({ vtkCommand::RightButtonPressEvent, vtkCommand::RightButtonDoubleClickEvent },
       [this] { m_Screen.Press(Button::Right, Pointer()); });
    On({ vtkCommand::LeftButtonReleaseEvent, vtkCommand::RightButtonReleaseEvent }, [this] { m_Screen.Release(); });
    On({ vtkCommand::MouseMoveEvent }, [this] { m_Screen.Move(Pointer()); });
    On({ vtkCommand::MouseWheelForwardEvent }, [wheel] { wheel(1); });
    On({ vtkCommand::MouseWheelBackwardEvent }, [wheel] { wheel(-1); });
    On({ vtkCommand::KeyPressEvent }, [this] {
      const std::string key = m_Interactor->GetKeySym() != nullptr ? m_Interactor->GetKeySym() : "";
      key == "q" || key == "Escape" ? m_Interactor->TerminateApp() : m_Screen.PressKey(key, Pointer());
    });
    On({ vtkCommand::TimerEvent }, [this] {
      if (m_Screen.Tick() || !std::equal(m_Window->GetSize(), m_Window->GetSize() + 2, m_Picture->GetDimensions()))
      {
        Draw();
      }
    });
  }

  void
  On(std::initializer_list<unsigned long> events, std::function<void()> handler)
  {
    const vtkNew<vtkCallbackCommand> command;
    command->SetClientData(&m_Handlers.emplace_back(std::move(handler)));
    command->SetCallback(
      [](vtkObject *, unsigned long, void * function, void *) { (*static_cast<std::function<void()> *>(function))(); });
    for (const unsigned long event : events)
    {
      m_Interactor->AddObserver(event, command);
    }
  }

  Point
  Pointer() const
  {
    const int * position = m_Interactor->GetEventPosition();
    return { position[0], m_Interactor->GetSize()[1] - 1 - position[1] };
  }

  /** VTK's rows run from the bottom. */
  void
  Draw()
  {
    const int    width = m_Window->GetSize()[0];
    const int    height = m_Window->GetSize()[1];
    const Canvas canvas = m_Screen.Draw(width, height);
    m_Picture->SetDimensions(width, height, 1);
    m_Picture->AllocateScalars(VTK_UNSIGNED_CHAR, 3);
    for (int y = 0; y < height; ++y)
    {
      std::memcpy(m_Picture->GetScalarPointer(0, y, 0),
                  canvas.Pixels().GetView().AddressOf({ 0, height - 1 - y }),
                  sizeof(Color) * width);
    }
    m_Picture->Modified();
    m_Window->Render();
    m_Window->WaitForCompletion();
    m_Window->SetWindowName(m_Screen.Title().c_str());
  }

  Screen &                          m_Screen;
  std::list<std::function<void()>>  m_Handlers;
  vtkNew<vtkImageData>              m_Picture;
  vtkNew<vtkRenderWindow>           m_Window;
  vtkNew<vtkRenderWindowInteractor> m_Interactor;
};
} // namespace

void
ShowInWindow(Screen & screen)
{
  Window(screen).Run();
}
} // namespace cudafilters::viewer
