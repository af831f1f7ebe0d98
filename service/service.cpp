#include "service/service.h"

#include <unistd.h>

#include <array>
#include <climits>

namespace world_npc {
namespace {

// As a URL has it. One that listens on every address goes by the machine's name.
std::string own_host(const std::string& listening) {
  if (listening != "0.0.0.0" && listening != "::") return config::host_in_a_url(listening);
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace

Result<std::unique_ptr<Service>> Service::start(hosting::Setup setup) {
  const config::Settings settings = setup.settings;
  const std::string world_id = setup.town ? setup.town->id : "";
  const std::string state_file = settings.state_file(world_id);
  setup.state_file = settings.keeps_files() ? state_file : "";
  setup.encode = wire::to_json;

  // Whatever can fail without touching the state file goes first.
  auto listener = http::Listener::bind(settings.host, static_cast<int>(settings.port));
  if (!listener) return fail(listener.error());
  auto gateway = gateway::Gateway::bind(settings.host, static_cast<int>(settings.gateway_port));
  if (!gateway) return fail(gateway.error());
  auto keys = settings.has_token_key() ? auth::load_keys(settings, state_file) : auth::Keys{};
  if (!keys) return fail(keys.error());
  // A relative path from the wrong folder would otherwise begin an empty town, and hide the real one.
  const std::filesystem::path path = std::filesystem::absolute(state_file);
  if (settings.keeps_files() && settings.is_production() && path != state_file &&
      !std::filesystem::exists(path.parent_path())) {
    return fail(
        fmt::format("there is no state file {}, nor its folder. If the town was served from another folder, start "
                    "there or name it with {}. To begin a new one here, make the folder",
                    path.string(), settings.hosts_many() ? "--data" : "--state"));
  }
  if (settings.node_url.empty())
    setup.settings.node_url = fmt::format("http://{}:{}", own_host(settings.host), (*listener)->port());
  if (settings.node_gateway_url.empty())
    setup.settings.node_gateway_url = fmt::format("ws://{}:{}", own_host(settings.host), (*gateway)->port());
  auto host = hosting::Host::open(std::move(setup));
  if (!host) return fail(host.error());
  if (!settings.has_token_key()) keys = auth::load_keys(settings, state_file);
  if (!keys) return fail(keys.error());

  std::unique_ptr<Service> service(new Service);
  service->host_ = std::move(*host);
  service->listener_ = std::move(*listener);
  service->gateway_ = std::move(*gateway);
  service->tokens_ =
      std::make_unique<auth::TokenChecker>(std::move(*keys), world_id, service->host_->clock().steady_ms);
  service->origins_ = std::make_unique<auth::Origins>(settings.allowed_origins);
  service->handler_ =
      std::make_unique<http::RequestHandler>(*service->host_, *service->tokens_, *service->origins_, service->port());
  service->host_->start();
  service->gateway_->start(*service->host_, *service->tokens_, *service->origins_, service->port());
  service->listener_->start(std::bind_front(&http::RequestHandler::answer, service->handler_.get()));
  return service;
}

Service::~Service() {
  host_->hand_over();
  listener_->stop_accepting();
  host_->stop();
}

}  // namespace world_npc
