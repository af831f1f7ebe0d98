// WebSocket clients on loopback that only count what they are sent.
// Usage: bench_audience PORT FILE. Each line of FILE is one client's first messages, with tabs between them.
// For each number on stdin, it reads until the clients have had that many messages in all, and prints their count.
#include <netinet/in.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <array>
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace {

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

class Client {
 public:
  Client(int port, const std::string& first_messages) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    require(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0, "cannot connect");
    write(
        "GET /world-npcs/ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
    while (!unread_.ends_with("\r\n\r\n")) receive();
    unread_.clear();
    std::istringstream messages(first_messages);
    for (std::string text; std::getline(messages, text, '\t');) {
      text.resize(std::max<std::size_t>(text.size(), 126), ' ');  // So that its size takes two bytes.
      write(
          std::string{'\x81', '\xFE', static_cast<char>(text.size() >> 8), static_cast<char>(text.size()), 0, 0, 0, 0} +
          text);
    }
  }

  [[nodiscard]] int descriptor() const { return socket_; }

  std::size_t read_messages() {
    receive();
    std::size_t messages = 0;
    std::size_t at = 0;
    const auto byte = [&](std::size_t offset) -> std::size_t {
      return static_cast<unsigned char>(unread_[at + offset]);
    };
    while (at + 2 <= unread_.size()) {
      const std::size_t header = byte(1) < 126 ? 2 : (byte(1) == 126 ? 4 : 10);
      if (at + header > unread_.size()) break;
      std::size_t size = header == 2 ? byte(1) : 0;
      for (std::size_t offset = 2; offset < header; ++offset) size = size << 8 | byte(offset);
      if (at + header + size > unread_.size()) break;
      require(byte(0) != 0x88, "the server closed a client");
      messages += byte(0) == 0x81 ? 1 : 0;
      at += header + size;
    }
    unread_.erase(0, at);
    return messages;
  }

 private:
  void write(const std::string& bytes) const {
    require(send(socket_, bytes.data(), bytes.size(), 0) == std::ssize(bytes), "cannot send");
  }

  void receive() {
    std::array<char, 65'536> bytes;
    const ssize_t size = recv(socket_, bytes.data(), bytes.size(), 0);
    require(size > 0, "the server hung up");
    unread_.append(bytes.data(), size);
  }

  int socket_;
  std::string unread_;
};

}  // namespace

int main(int count, char** words) {
  if (count != 3) return 2;
  const int poller = epoll_create1(0);
  std::vector<Client> clients;
  std::ifstream file(words[2]);
  for (std::string line; std::getline(file, line);) {
    epoll_event wanted{EPOLLIN, {.u64 = clients.size()}};
    epoll_ctl(poller, EPOLL_CTL_ADD, clients.emplace_back(std::stoi(words[1]), line).descriptor(), &wanted);
  }
  std::array<epoll_event, 1024> ready{};
  for (std::size_t messages = 0, due = 0; std::cin >> due;) {
    while (messages < due) {
      const int found = epoll_wait(poller, ready.data(), ready.size(), 30'000);
      require(found > 0, "no more messages came");
      for (int i = 0; i < found; ++i) messages += clients[ready[i].data.u64].read_messages();
    }
    std::cout << messages << '\n' << std::flush;
  }
}
