#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>
#include <vector>

#include "dream/program.h"

namespace world_npc::dream {

// The rules for one placement as a plain 120 Hz loop. It shares no code with Program or Track, which are checked and
// timed against it.
class PlainLoop {
 public:
  PlainLoop(const Scene& scene, const Placement& placement)
      : placement_(placement),
        behavior_(placement.behavior ? &scene.behaviors[*placement.behavior] : nullptr),
        route_(placement.route ? &scene.routes[*placement.route] : nullptr),
        state_(behavior_ != nullptr ? &behavior_->states[behavior_->start] : nullptr),
        pose_{placement.at, placement.heading} {
    if (route_ == nullptr) return;
    const std::size_t count = route_->points.size();
    for (std::size_t i = 0; i < count + (route_->loops ? 1 : 0); ++i) {
      if (i > 0) length_ += distance(corners_.back().at, route_->points[i % count].at);
      corners_.push_back({route_->points[i % count].at, length_, i < count ? route_->points[i].wait_s : 0});
      stops_s_ += corners_.back().wait_s;
    }
    follow_route();
  }

  // Returns the edge that fired, if one did.
  const Edge* tick(std::span<const Point> residents, const Presser* press = nullptr) {
    elapsed_s_ += kDt;
    const Edge* fired = state_ != nullptr ? first_match(residents, press) : nullptr;
    if (fired != nullptr) {
      state_ = &behavior_->states[fired->to];
      elapsed_s_ = 0;
    }
    if (state_ == nullptr || state_->action == StateAction::patrol) {
      ++route_ticks_;
      follow_route();
    } else if (state_->faces_resident && !residents.empty()) {
      face(std::ranges::min(residents, {}, [this](Point resident) { return distance(pose_.at, resident); }));
    }
    return fired;
  }

  [[nodiscard]] const Pose& pose() const { return pose_; }
  [[nodiscard]] const State* state() const { return state_; }

 private:
  static constexpr double kDt = 1.0 / 120;

  struct Corner {
    Point at;
    double along;
    double wait_s;
  };

  double range(Point resident) const {
    const double height = route_ != nullptr ? route_->altitude : 0;
    return std::sqrt(dot(pose_.at - resident, pose_.at - resident) + height * height);
  }

  const Edge* first_match(std::span<const Point> residents, const Presser* press) const {
    double nearest = std::numeric_limits<double>::infinity();
    for (const Point resident : residents) nearest = std::min(nearest, range(resident));
    for (const Edge& edge : state_->edges) {
      if (edge.trigger == Trigger::after && elapsed_s_ + 1e-9 >= edge.seconds) return &edge;
      if (edge.trigger == Trigger::near_player && nearest <= edge.radius) return &edge;
      if (edge.trigger == Trigger::far_player && nearest >= edge.radius) return &edge;
      if (edge.trigger == Trigger::interact && press != nullptr && range(press->at) <= edge.radius &&
          (!edge.familiar || *edge.familiar == press->is_familiar)) {
        return &edge;
      }
    }
    return nullptr;
  }

  void face(Point resident) {
    if (distance(resident, pose_.at) <= 0.1) return;
    const double turn = std::atan2(resident.y - pose_.at.y, resident.x - pose_.at.x) - pose_.heading;
    pose_.heading += std::clamp(std::atan2(std::sin(turn), std::cos(turn)), -2.5 * kDt, 2.5 * kDt);
  }

  Point point_at(double along) const {
    along = route_->loops ? std::fmod(std::fmod(along, length_) + length_, length_) : std::clamp(along, 0.0, length_);
    std::size_t i = 1;
    while (i + 1 < corners_.size() && corners_[i].along < along) ++i;
    const Corner& from = corners_[i - 1];
    return from.at + (corners_[i].at - from.at) * ((along - from.along) / (corners_[i].along - from.along));
  }

  void follow_route() {
    const double t = static_cast<double>(route_ticks_) / 120 + placement_.phase_s;
    const double cycle = length_ / route_->speed + route_->wait_s + stops_s_;
    const double leg = std::floor(t / cycle);
    const bool backward = !route_->loops && std::fmod(leg, 2) == 1;
    double moving_s = std::max(0.0, t - leg * cycle - route_->wait_s);
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      const Corner& corner = corners_[backward ? corners_.size() - 1 - i : i];
      const double arrival_s = (backward ? length_ - corner.along : corner.along) / route_->speed;
      if (moving_s > arrival_s) moving_s = std::max(arrival_s, moving_s - corner.wait_s);
    }
    const double u = moving_s * route_->speed - placement_.offset;
    const double s = route_->loops ? u : std::clamp(backward ? length_ - u : u, 0.0, length_);
    const Point way = point_at(s + 12) - point_at(s - 12);
    pose_ = {point_at(s), std::atan2(way.y, way.x) + (backward ? std::numbers::pi : 0)};
  }

  const Placement& placement_;
  const Behavior* behavior_;
  const Route* route_;
  const State* state_;
  Pose pose_;
  std::vector<Corner> corners_;
  double length_ = 0;
  double stops_s_ = 0;
  double elapsed_s_ = 0;
  Tick route_ticks_ = 0;
};

}  // namespace world_npc::dream
