#include "device/gpu/stream_device.hpp"

#include <fmt/core.h>

#include <array>

#include "device/gpu/group_device.hpp"

namespace fluvia::device {
namespace {

/// A card in use, with the one stream that all its work takes.
class Stream {
 public:
  Stream(std::shared_ptr<const StreamDriver> driver, const Card& card)
      : driver_(std::move(driver)), make_current_(card.acquire()) {
    void* object = nullptr;
    api().create_stream(&object, StreamDriver::non_blocking_stream);
    stream_ = api().destroy_stream.owning(object);
    api().allocate_pinned(&object, QueuedDevice::staging_bytes, 0);
    staging_ = api().release_pinned.owning(object);
    api().allocate(&object, partial_bytes);
    partials_ = api().release.owning(object);
  }
  ~Stream() { settle(); }

  /// The driver, with this card current: callers may be on any thread, and may use other cards too.
  const StreamDriver& api() const {
    make_current_();
    return *driver_;
  }

  /// Waits before something is destroyed that queued work may use. A fault that this meets stays with
  /// the card, so the next checked call reports it.
  void settle() const noexcept {
    try {
      api().wait(get());
    } catch (const Error&) {
    }
  }

  const StreamDriver& driver() const { return *driver_; }
  void* get() const { return stream_.get(); }
  void* staging() const { return staging_.get(); }
  void* partials() const { return partials_.get(); }

 private:
  std::shared_ptr<const StreamDriver> driver_;
  std::function<void()> make_current_;
  Handle stream_;
  Handle staging_;
  Handle partials_;
};

class StreamProgram final : public GroupProgram {
 public:
  StreamProgram(const Stream& stream, const ModuleSource& source, Backlog& backlog, std::string image)
      : GroupProgram(source, backlog),
        stream_(stream),
        image_(std::move(image)),
        functions_(source.kernels.size()) {
    const StreamDriver& api = stream.api();
    void* module = nullptr;
    api.load_module(&module, image_.c_str());
    module_ = api.unload_module.owning(module);
    for (int k = 0; k < std::ssize(functions_); ++k) {
      api.get_function(&functions_[k], module, source.kernels[k].symbol().c_str());
      const bool large =
          source.kernels[k].launch.shape == Shape::teams && source.scratch_bytes > usual_scratch_bytes;
      extra_scratch_.push_back(large ? api.grant_scratch(functions_[k], source.scratch_bytes) : 0);
    }
  }
  ~StreamProgram() override { stream_.settle(); }

 private:
  void enqueue(int kernel, const void* arguments, int count, int groups, int size) override {
    void* partials = stream_.partials();
    std::array<void*, 3> parameters = {const_cast<void*>(arguments), &count, &partials};
    const StreamDriver& api = stream_.api();
    const int status = api.launch.status(functions_[kernel], groups, 1, 1, size, 1, 1, extra_scratch_[kernel],
                                         stream_.get(), parameters.data(), nullptr);
    if (status != 0) api.check(status, "the launch of " + kernels()[kernel].name());
  }

  const Stream& stream_;
  std::string image_;  ///< HIP may read it until the module is unloaded.
  Handle module_;
  std::vector<void*> functions_;
  std::vector<unsigned> extra_scratch_;  ///< What each launch must ask for.
};

struct Graph final : Recording {
  explicit Graph(const Stream& on) : stream(on) {}
  ~Graph() override { stream.settle(); }

  const Stream& stream;
  Handle instance;
  std::size_t launches = 0;
  std::vector<Backlog::Kernel> kernels;
};

class StreamDevice final : public QueuedDevice {
 public:
  StreamDevice(Traits traits, Card card, std::unique_ptr<Stream> stream)
      : QueuedDevice(std::move(traits)), card_(std::move(card)), stream_(std::move(stream)) {}

  void copy_bytes(void* to, const void* from, std::size_t bytes) override {
    backlog().blaming([&] { api().copy(to, from, bytes, stream_->get()); });
  }
  void zero_bytes(void* address, std::size_t bytes) override {
    backlog().blaming([&] { api().fill(address, 0, bytes, stream_->get()); });
  }

  void replay(std::unique_ptr<Recording>& recording, const std::function<void()>& launches) override {
    if (capturing_) return launches();
    if (recording) {
      count_launches(static_cast<Graph&>(*recording).launches);
    } else {
      recording = capture(launches);
    }
    const auto& graph = static_cast<const Graph&>(*recording);
    for (const Backlog::Kernel kernel : graph.kernels) backlog().add(kernel);
    backlog().blaming([&] { api().launch_graph(graph.instance.get(), stream_->get()); });
  }

 private:
  const StreamDriver& api() const { return stream_->api(); }

  std::unique_ptr<Graph> capture(const std::function<void()>& launches) {
    compile_modules();
    synchronize();  // Empties the backlog, which then lists what is captured.
    const std::size_t before = counters().launches;
    api().begin_capture(stream_->get(), StreamDriver::capture_thread_local);
    capturing_ = true;
    std::exception_ptr failure;
    try {
      launches();
    } catch (...) {
      failure = std::current_exception();
    }
    capturing_ = false;
    void* object = nullptr;
    const int status = api().end_capture.status(stream_->get(), &object);
    const Handle captured = api().destroy_graph.owning(object);
    if (failure) std::rethrow_exception(failure);
    api().end_capture.check(status);

    auto graph = std::make_unique<Graph>(*stream_);
    api().instantiate_graph(&object, captured.get(), 0);
    graph->instance = api().destroy_instance.owning(object);
    graph->launches = counters().launches - before;
    graph->kernels = backlog().queued();
    return graph;
  }

  void* allocate_bytes(std::size_t bytes) override {
    void* address = nullptr;
    const int status = api().allocate.status(&address, bytes);
    if (status == StreamDriver::out_of_memory) return nullptr;
    backlog().blaming([&] { api().allocate.check(status); });
    return address;
  }

  void release_bytes(void* address) noexcept override {
    stream_->settle();
    static_cast<void>(stream_->driver().release.status(address));
  }

  void* staging() override { return stream_->staging(); }
  void enqueue_upload(void* to, const void* staged, std::size_t bytes) override {
    api().upload(to, staged, bytes, stream_->get());
  }
  void enqueue_download(void* staged, const void* from, std::size_t bytes) override {
    api().download(staged, from, bytes, stream_->get());
  }
  void wait() override { api().wait(stream_->get()); }

  std::unique_ptr<Program> build(const ModuleSource& source) override {
    return std::make_unique<StreamProgram>(*stream_, source, backlog(),
                                           card_.compiler->compile(source, card_.recipe));
  }

  Card card_;
  std::unique_ptr<Stream> stream_;
  bool capturing_ = false;
};

std::unique_ptr<Device> open(Traits traits, const std::shared_ptr<const StreamDriver>& driver,
                             const Card& card) {
  auto stream = std::make_unique<Stream>(driver, card);
  // Other programs may hold part of the card: a case has to fit in what is free.
  std::size_t total = 0;
  stream->api().free_and_total_memory(&traits.memory_bytes, &total);
  return std::make_unique<StreamDevice>(std::move(traits), card, std::move(stream));
}

}  // namespace

std::vector<Offer> stream_offers(const std::string& family, const std::shared_ptr<const StreamDriver>& driver,
                                 const std::function<Card(int)>& examine) {
  int count = 0;
  try {
    driver->initialize(0);
    driver->count_cards(&count);
  } catch (const Error& error) {
    throw InputError(
        fmt::format("{}; check that the machine has such a card, that its driver is loaded and "
                    "that a container or a batch job is given the card",
                    error.what()));
  }
  std::vector<Offer> offers(count);
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    Offer& offer = offers[ordinal];
    offer = {.traits = {.name = fmt::format("{}:{}", family, ordinal), .massively_parallel = true},
             .gpu = true};
    try {
      int number = 0;
      std::array<char, 256> name{};
      driver->get_card(&number, ordinal);
      driver->card_name(name.data(), name.size() - 1, number);
      driver->card_memory(&offer.traits.memory_bytes, number);
      offer.traits.description = name.data();
      const Card card = examine(number);
      offer.traits.description += ", " + card.architecture;
      offer.traits.scratch_bytes = card.scratch_bytes;
      offer.traits.resident_threads = card.resident_threads;
      offer.open = [traits = offer.traits, driver, card] { return open(traits, driver, card); };
    } catch (const Error& error) {
      offer.obstacle = error.what();
    }
  }
  return offers;
}

}  // namespace fluvia::device
