// A CLAP host that follows scripts: `host PLUGIN SCRIPT...` gives each script an instance and a
// thread of its own. What a script asks to know is printed as lines of JSON.
//
//   start RATE                   activates the plugin, anew if it was active
//   input FILE                   raw floats, one channel after another, for the next play
//   midi FRAME A B C             an event of the next play; they come in the order of their frames
//   set FRAME PARAMETER VALUE    the same. A block ends there, since DPF moves values between
//   blocks play FRAMES BLOCK FILE       processes in place, and writes the outputs as the inputs
//   are read save FILE, load FILE         the plugin's state describe                     its
//   ports, its latency and its parameters with their values
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <mutex>
#include <sstream>
#include <thread>
#include <vector>

#include "clap/entry.h"
#include "clap/ext/audio-ports.h"
#include "clap/ext/latency.h"
#include "clap/ext/params.h"
#include "clap/ext/state.h"
#include "clap/plugin-factory.h"

// AddressSanitizer tells of each allocation. Without it, none is counted.
extern "C" __attribute__((weak)) int __sanitizer_install_malloc_and_free_hooks(
    void (*)(const volatile void*, size_t), void (*)(const volatile void*));
static thread_local long allocations = 0;

// Stands for CLAP's main thread: only `process` runs outside it.
static std::mutex mainThread;

static const clap_host_latency_t hostLatency{[](const clap_host_t*) {}};
static const clap_host_t host{CLAP_VERSION,
                              nullptr,
                              "host",
                              "",
                              "",
                              "1",
                              [](const clap_host_t*, const char* id) -> const void* {
                                return std::strcmp(id, CLAP_EXT_LATENCY) == 0 ? &hostLatency
                                                                              : nullptr;
                              },
                              [](const clap_host_t*) {},
                              [](const clap_host_t*) {},
                              [](const clap_host_t*) {}};

union Event {
  clap_event_header_t header;
  clap_event_midi_t midi;
  clap_event_param_value_t parameter;
};

class Instance {
 public:
  explicit Instance(const clap_plugin_factory_t* factory)
      : plugin(factory->create_plugin(factory, &host,
                                      factory->get_plugin_descriptor(factory, 0)->id)) {
    plugin->init(plugin);
  }

  ~Instance() {
    if (isActive) plugin->deactivate(plugin);
    plugin->destroy(plugin);
  }

  void follow(std::istream& script, std::unique_lock<std::mutex>& lock) {
    for (std::string command; script >> command;) {
      if (command == "start")
        start(script);
      else if (command == "input")
        script >> std::quoted(inputPath);
      else if (command == "midi" || command == "set")
        events.push_back(readEvent(command, script));
      else if (command == "play")
        play(script, lock);
      else if (command == "save" || command == "load")
        transferState(command, script);
      else if (command == "describe")
        describe();
      else
        throw std::runtime_error("no command " + command);
    }
  }

 private:
  const clap_plugin_t* plugin;
  bool isActive = false;
  std::string inputPath;
  std::vector<Event> events;

  template <class Extension>
  const Extension* extension(const char* id) {
    return static_cast<const Extension*>(plugin->get_extension(plugin, id));
  }

  void start(std::istream& script) {
    double rate;
    script >> rate;
    if (isActive) plugin->deactivate(plugin);
    isActive = plugin->activate(plugin, rate, 1, 4096);
    plugin->start_processing(plugin);
  }

  static Event readEvent(const std::string& command, std::istream& script) {
    Event event;
    std::memset(&event, 0, sizeof event);
    script >> event.header.time;
    event.header.type = command == "set" ? CLAP_EVENT_PARAM_VALUE : CLAP_EVENT_MIDI;
    event.header.size = command == "set" ? sizeof event.parameter : sizeof event.midi;
    if (command == "set") {
      script >> event.parameter.param_id >> event.parameter.value;
      return event;
    }
    for (int i = 0, byte; i < 3 && script >> byte; i++) event.midi.data[i] = byte;
    return event;
  }

  std::vector<clap_audio_buffer_t> listBuses(bool isInput) {
    const auto* ports = extension<clap_plugin_audio_ports_t>(CLAP_EXT_AUDIO_PORTS);
    std::vector<clap_audio_buffer_t> buses(ports->count(plugin, isInput));
    for (uint32_t i = 0; i < buses.size(); i++) {
      clap_audio_port_info_t info;
      ports->get(plugin, i, isInput, &info);
      buses[i].channel_count = info.channel_count;
    }
    return buses;
  }

  void play(std::istream& script, std::unique_lock<std::mutex>& lock) {
    uint32_t frames, block;
    std::string path;
    script >> frames >> block >> std::quoted(path);
    auto inputs = listBuses(true), outputs = listBuses(false);
    std::vector<float*> channels(64);
    const auto connect = [&](std::vector<clap_audio_buffer_t>& buses) {
      size_t count = 0;
      for (auto& bus : buses) bus.data32 = &channels[count], count += bus.channel_count;
      return count;
    };
    const size_t inputCount = connect(inputs), outputCount = connect(outputs);
    channels.resize(std::max(inputCount, outputCount));
    std::vector<float> samples(channels.size() * frames);
    std::ifstream(inputPath).read(reinterpret_cast<char*>(samples.data()), inputCount * frames * 4);

    std::vector<Event> due;
    const clap_input_events_t in{
        &due,
        [](const clap_input_events_t* list) -> uint32_t {
          return static_cast<std::vector<Event>*>(list->ctx)->size();
        },
        [](const clap_input_events_t* list, uint32_t i) -> const clap_event_header_t* {
          return &static_cast<std::vector<Event>*>(list->ctx)->at(i).header;
        }};
    const clap_output_events_t out{nullptr, [](auto, auto) { return true; }};
    long allocated = 0;
    lock.unlock();
    const auto started = std::chrono::steady_clock::now();
    auto next = events.begin();
    for (uint32_t at = 0, end; at < frames; at = end) {
      end = std::min(at + block, frames);
      for (auto event = next; event != events.end() && event->header.time < end; event++) {
        const bool cuts = event->header.type == CLAP_EVENT_PARAM_VALUE && event->header.time > at;
        if (cuts) end = event->header.time;
      }
      for (due.clear(); next != events.end() && next->header.time < end; next++) {
        due.emplace_back(*next).header.time -= at;
      }
      for (size_t i = 0; i < channels.size(); i++) channels[i] = &samples[i * frames + at];
      const clap_process_t process{at,
                                   end - at,
                                   nullptr,
                                   inputs.data(),
                                   outputs.data(),
                                   uint32_t(inputs.size()),
                                   uint32_t(outputs.size()),
                                   &in,
                                   &out};
      const long before = allocations;
      plugin->process(plugin, &process);
      allocated += allocations - before;
    }
    const std::chrono::duration<double, std::milli> took =
        std::chrono::steady_clock::now() - started;
    lock.lock();
    events.clear();
    inputPath.clear();
    std::ofstream(path).write(reinterpret_cast<char*>(samples.data()), outputCount * frames * 4);
    std::cout << "{\"allocations\":" << allocated << ",\"allocationsInAll\":" << allocations
              << ",\"ms\":" << took.count() << "}\n";
  }

  void transferState(const std::string& command, std::istream& script) {
    std::string path;
    script >> std::quoted(path);
    std::fstream file(path, command == "save" ? std::ios::out : std::ios::in);
    const clap_ostream_t out{
        &file, [](auto stream, const void* bytes, uint64_t size) -> int64_t {
          static_cast<std::fstream*>(stream->ctx)->write(static_cast<const char*>(bytes), size);
          return size;
        }};
    const clap_istream_t in{&file, [](auto stream, void* bytes, uint64_t size) -> int64_t {
                              return static_cast<std::fstream*>(stream->ctx)
                                  ->read(static_cast<char*>(bytes), size)
                                  .gcount();
                            }};
    const auto* state = extension<clap_plugin_state_t>(CLAP_EXT_STATE);
    const bool isDone = command == "save" ? state->save(plugin, &out) : state->load(plugin, &in);
    if (!isDone) throw std::runtime_error("could not " + command);
  }

  void describe() {
    std::cout << std::setprecision(9) << "{\"name\":" << std::quoted(plugin->desc->name)
              << ",\"kind\":" << std::quoted(plugin->desc->features[0])
              << ",\"latency\":" << extension<clap_plugin_latency_t>(CLAP_EXT_LATENCY)->get(plugin);
    for (const bool isInput : {true, false}) {
      const char* comma = "";
      std::cout << (isInput ? ",\"inputs\":[" : ",\"outputs\":[");
      for (const auto& bus : listBuses(isInput))
        std::cout << comma << bus.channel_count, comma = ",";
      std::cout << "]";
    }
    std::cout << ",\"parameters\":[";
    const auto* parameters = extension<clap_plugin_params_t>(CLAP_EXT_PARAMS);
    for (uint32_t i = 0; i < parameters->count(plugin); i++) {
      clap_param_info_t info;
      double value;
      char text[256];
      parameters->get_info(plugin, i, &info);
      parameters->get_value(plugin, info.id, &value);
      parameters->value_to_text(plugin, info.id, value, text, sizeof text);
      std::cout << (i ? "," : "") << "{\"name\":" << std::quoted(info.name)
                << ",\"symbol\":" << std::quoted(info.module) << ",\"min\":" << info.min_value
                << ",\"max\":" << info.max_value << ",\"value\":" << value
                << ",\"text\":" << std::quoted(text) << std::boolalpha
                << ",\"isAutomatable\":" << bool(info.flags & CLAP_PARAM_IS_AUTOMATABLE) << "}";
    }
    std::cout << "]}\n";
  }
};

int main(int count, char** arguments) {
  if (__sanitizer_install_malloc_and_free_hooks) {
    __sanitizer_install_malloc_and_free_hooks([](const volatile void*, size_t) { allocations++; },
                                              [](const volatile void*) { allocations++; });
  }
  void* library = dlopen(arguments[1], RTLD_NOW);
  if (!library) throw std::runtime_error(dlerror());
  const auto* entry = static_cast<const clap_plugin_entry_t*>(dlsym(library, "clap_entry"));
  entry->init(arguments[1]);
  const auto* factory =
      static_cast<const clap_plugin_factory_t*>(entry->get_factory(CLAP_PLUGIN_FACTORY_ID));
  std::vector<std::thread> threads;
  for (int i = 2; i < count; i++) {
    threads.emplace_back([=] {
      std::ifstream script(arguments[i]);
      std::unique_lock lock(mainThread);
      Instance(factory).follow(script, lock);
    });
  }
  for (auto& thread : threads) thread.join();
  entry->deinit();
}
