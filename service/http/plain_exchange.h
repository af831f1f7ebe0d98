#pragma once

#include "service/http/connection.h"
#include "service/http/listener.h"

// Nearly every request is HTTP/1.1 with a body of known length, or none. Those need nothing of cpp-httplib, which would
// cost more than most routes do, and their answers can be sent from any thread.
namespace world_npc::http {

[[nodiscard]] bool is_plain(const RequestHead& head);

// Reads the body of the connection's plain request, and writes the answer or waits until another thread has.
// False if the client has gone.
bool answer_plain(Connection& connection, const Listener::Handler& handler);

}  // namespace world_npc::http
