#include "planner/titles.h"

namespace world_npc::planner {
namespace {

std::vector<Label> labels(std::initializer_list<std::string_view> texts) { return {texts.begin(), texts.end()}; }

Titles english() {
  return {
      .sleep = Label("Asleep"),
      .at_home = Label("At home"),
      .waiting = Label("Waiting to go home"),
      .breakfast = Label("Breakfast"),
      .lunch = Label("Lunch"),
      .dinner = Label("Dinner"),
      .talking = Label("Talking"),
      .plain = {Label("Working"), Label("Eating"), Label("Meeting people"), Label("Taking it easy"), Label("Resting"),
                Label("Asleep")},
      .morning_work = labels({"Starting the day's work", "The morning's work", "Getting through the early jobs"}),
      .afternoon_work = labels({"The afternoon's work", "Back at work", "Finishing the day's jobs"}),
      .company = labels({"Catching up with neighbours", "Hearing the day's news", "Among friends", "Swapping stories"}),
      .pastimes = labels({"Getting some air", "Watching the world go by", "Taking a break", "A look around"}),
      .evening = labels({"A quiet evening in", "Winding down", "Tidying up before bed"}),
      .workday_goals = labels({"Get the work done and leave time for friends", "Put in an honest day's work",
                               "Catch up on what yesterday left undone", "Finish early enough to enjoy the evening"}),
      .free_day_goals =
          labels({"Take the day slowly", "Get out and see some people", "Do as little as possible, and do it well"}),
      .routine_goals = labels({"Keep the day running as it should", "See to the usual rounds, and see to them well",
                               "Be where people expect me, on time"}),
  };
}

Titles chinese() {
  return {
      .sleep = Label("睡觉"),
      .at_home = Label("在家休息"),
      .waiting = Label("等着回家"),
      .breakfast = Label("吃早饭"),
      .lunch = Label("吃午饭"),
      .dinner = Label("吃晚饭"),
      .talking = Label("交谈"),
      .plain = {Label("工作"), Label("吃饭"), Label("和大家聊天"), Label("放松一下"), Label("休息"), Label("睡觉")},
      .morning_work = labels({"开始一天的工作", "忙上午的活", "处理手头的事"}),
      .afternoon_work = labels({"忙下午的活", "继续工作", "给今天的活收尾"}),
      .company = labels({"和邻居聊聊天", "听听镇上的新鲜事", "和朋友聚一聚", "闲话家常"}),
      .pastimes = labels({"出门透透气", "看看风景", "歇一会儿", "四处逛逛"}),
      .evening = labels({"安静地待在家里", "放松一下，准备休息", "睡前收拾屋子"}),
      .workday_goals = labels(
          {"把活干完，再留点时间给朋友", "踏踏实实干好一天的活", "补上昨天没做完的事", "早点收工，好好过个晚上"}),
      .free_day_goals = labels({"慢悠悠地过一天", "出门见见大家", "好好歇一天"}),
      .routine_goals = labels({"让今天的事都顺顺当当", "把每天的例行事务做好", "按时出现在大家需要我的地方"}),
  };
}

}  // namespace

const Titles& titles_in(Language language) {
  static const std::array<Titles, 2> kTitles{english(), chinese()};
  return kTitles[index(language)];
}

}  // namespace world_npc::planner
