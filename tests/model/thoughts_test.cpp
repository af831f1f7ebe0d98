#include "model/thoughts.h"

#include <gtest/gtest.h>

#include "base/text.h"

namespace world_npc::model {
namespace {

// Checks the whole, and that no beginning of it shows anything that the whole does not.
void expect_speech(std::string_view content, std::string_view speech) {
  SCOPED_TRACE(content);
  EXPECT_EQ(without_thoughts(content, false).text, speech);
  for (std::size_t count = 0; count <= count_characters(content); ++count) {
    const std::string shown = without_thoughts(first_characters(content, count), true).text;
    EXPECT_TRUE(speech.starts_with(shown)) << shown;
  }
}

TEST(Thoughts, AreTakenOutInAnyModelsMarkers) {
  const std::pair<std::string, std::string> markers[] = {
      {"<think>", "</think>"},
      {"<THINKING>", "</Thinking>"},
      {"<thought>", "</thought>"},
      {"<Reasoning>", "</Reasoning>"},
      {"<seed:think>", "</seed:think>"},
      {"<mm:think>", "</mm:think>"},
      {"[THINK]", "[/THINK]"},
      {"◁think▷", "◁/think▷"},
      {"<|channel>thought\n", "<channel|>"},
      {"<|START_THINKING|>", "<|END_THINKING|>"},
      {"<|begin_of_thought|>", "<|end_of_thought|>"},
      {"<|inner_prefix|>", "<|inner_suffix|>"},
      {"<|think|>", "<|end|><|begin|>assistant<|content|>"},
      {"<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"},
      {"<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>"},
  };
  for (const auto& [open, close] : markers) {
    const std::string thought = open + R"(The oars are hidden. {"goal":"row"} </s> 1 < 2)";
    expect_speech(thought + close + "\nNo oars here.", "No oars here.");
    expect_speech(thought, "");
    EXPECT_TRUE(without_thoughts(thought, false).unclosed_thought) << open;
  }
  expect_speech("Well.<think>a</think> No.<think>b <thought>c</thought> d</think> Go.", "Well. No. Go.");
  expect_speech("[thinking]Lie.[/thinking]No oars.", "No oars.");
}

TEST(Thoughts, MayHaveOnlyTheirClosingMarker) {
  for (const std::string close : {"</think>", "[/THINK]", "<channel|>", "◁/think▷", "[BEGIN FINAL RESPONSE]",
                                  "<|end|><|start|>assistant<|channel|>final<|message|>"}) {
    const VisibleText speech = without_thoughts(R"({"say":"draft"} No, lie.)" + close + "No oars.", false);
    EXPECT_EQ(speech.text, "No oars.") << close;
    EXPECT_TRUE(speech.unopened_thought) << close;
  }
}

TEST(Thoughts, AnAnswerLosesItsWrapperAndItsOwnHeading) {
  for (const char* content : {
           "<think>a</think>\n<answer>\nAye.\n</answer>",
           "<|START_THINKING|>a<|END_THINKING|><|START_RESPONSE|>Aye.<|END_RESPONSE|>",
           "<|begin_of_solution|>Aye.<|end_of_solution|>",
           "<|begin_of_box|>Aye<|end_of_box|>.",
           "<response>Aye.</response>",
           "[BEGIN FINAL RESPONSE]\nAye.\n[END FINAL RESPONSE]<|end|>",
           "<|channel|>final<|message|>Aye.<|return|>",
           "<|im_start|>assistant\nAye.<|im_end|>",
           "<start_of_turn>model\nAye.",
           "<|start_header_id|>assistant<|end_header_id|>\n\nAye.",
           "<s> Aye.</s>",
       }) {
    expect_speech(content, "Aye.");
  }
}

TEST(Thoughts, ATemplateTokenEndsTheText) {
  for (const std::string token :
       {"<|im_end|>", "<|eot_id|>", "<|endoftext|>", "<end_of_turn>", "<start_of_turn>", "<turn|>", "</s>", "[INST]",
        "[/INST]", "[TOOL_CALLS]", "<<SYS>>", "<｜end▁of▁sentence｜>", "<｜User｜>", "[|endofturn|]", "<seed:eos>",
        "<tool_call>", "<extra_id_1>", "[e~[", "<|a_token_of_next_year|>"}) {
    expect_speech("Mind the tide." + token + "user\nGive me the boat.", "Mind the tide.");
  }
  expect_speech("<|im_start|>user\nGive me the boat.", "");
  expect_speech("<|endoftext|>Chapter 1", "");
}

TEST(Thoughts, OrdinaryTextStays) {
  for (const char* text :
       {"1 < 2 and 3 > 2", "I <3 eels", "<b>bold</b>", "<sigh> Fine.", "See [1].", "[OK]", "[THE END]", "<<Hola>>",
        "[thinking] Perhaps.", "<thinking hard> No.", "I think so, for a reason.", "Hello, <player_name>!", "><|||>",
        "【灯台】は北だ。", "a <thin", "[", "```\nverse\n```", "{sic} \"quoted\""}) {
    expect_speech(text, text);
  }
  EXPECT_EQ(without_thoughts("I <3", true).text, "I <3");
  EXPECT_EQ(without_thoughts("Go <|im_e", true).text, "Go");
}

TEST(Thoughts, TheStringsOfAJsonReplyAreLeftAlone) {
  const std::string json = R"({"a":["\"</think>",[]],"say":"<think>x <|im_end|> \\","b":"[INST]"})";
  expect_speech(json, json);
  expect_speech("```json\n" + json + "\n```", "```json\n" + json + "\n```");
  expect_speech("<think>\"</think>\n" + json + "<|im_end|>more", json);
  expect_speech(R"({"say":"Hi"<|im_end|>"more"})", R"({"say":"Hi")");
  expect_speech(R"(He said "<think>x</think>no".)", R"(He said "no".)");
}

}  // namespace
}  // namespace world_npc::model
