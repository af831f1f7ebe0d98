#pragma once

#include <string>
#include <string_view>

namespace world_npc::model {

// A server's tokenizer makes control tokens of their spellings, wherever in a message they stand. This swaps the
// brackets of anything so shaped for look-alikes: <|im_end|> becomes ‹|im_end|›, and [INST] becomes ⟦INST⟧.
// Nothing is deleted, so no new token can form, and no Unicode normalization maps the look-alikes back. Pure.
[[nodiscard]] std::string defuse(std::string_view text);

}  // namespace world_npc::model
