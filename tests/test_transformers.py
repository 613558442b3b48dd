"""A softmax in the attention of tiny Hugging Face models. Nothing is downloaded."""

import copy
import re
from functools import partial

import pytest
import torch
import transformers as hf
from torch.testing import assert_close

import taylorcert as tc
from taylorcert.torch import TaylorSoftmax
from taylorcert.transformers import guard, register, registry


def exact(scores, where):
    """As a user would write it: a fully masked row is NaN."""
    return scores.masked_fill(~where, -torch.inf).softmax(-1)


EXACT = register(exact)
PLAIN = register(partial(tc.taylor_softmax, order=4))  # The form that a missed mask hurts most.
ANCHORED = register(partial(tc.taylor_softmax, order=8, anchor=True))

SIZES = {"hidden_size": 32, "num_attention_heads": 4, "num_hidden_layers": 2}
TEXT = SIZES | {"vocab_size": 50, "initializer_range": 0.3, "pad_token_id": 0, "eos_token_id": None}
GROUPED = TEXT | {"intermediate_size": 32, "num_key_value_heads": 2, "head_dim": 8}
CONFIGS = {
    "gpt2": TEXT | {"scale_attn_by_inverse_layer_idx": True},
    "llama": GROUPED | {"attention_dropout": 0.3},
    "mistral": GROUPED | {"sliding_window": 3},
    "gemma2": GROUPED | {"attn_logit_softcapping": 0.5, "query_pre_attn_scalar": 2},
    "gpt_oss": GROUPED | {"num_local_experts": 2, "num_experts_per_tok": 1, "sliding_window": 3},
    "bert": TEXT | {"intermediate_size": 32},
    "t5": {"vocab_size": 50, "d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 2},
    "bloom": TEXT,
    "mamba": {"vocab_size": 50, "hidden_size": 8, "num_hidden_layers": 1},
    "longt5": {"vocab_size": 50, "d_model": 8, "d_kv": 2, "d_ff": 8, "num_layers": 1},
}
DECODERS = ["gpt2", "llama", "mistral", "gemma2", "gpt_oss"]
HEADS = dict.fromkeys(DECODERS, hf.AutoModelForCausalLM)
TOKENS = torch.randint(1, 50, (2, 8), generator=torch.Generator().manual_seed(0))
LEFT_PADDED = torch.tensor([[1] * 8, [0] * 3 + [1] * 5])
CAUSAL = torch.ones(2, 1, 8, 8, dtype=torch.bool).tril()


def tiny(kind, **options):
    torch.manual_seed(0)
    config = hf.AutoConfig.for_model(kind, **CONFIGS[kind])
    return HEADS.get(kind, hf.AutoModel).from_config(config, **options).eval()


def run(model, name, tokens=TOKENS, **inputs):
    model.set_attn_implementation(name)
    torch.manual_seed(1)
    return model(tokens, **inputs)


def close(a, b, tolerance=1e-4):
    assert_close(a, b, atol=tolerance, rtol=tolerance)


@pytest.mark.parametrize("kind", [*DECODERS, "bert"])
@pytest.mark.parametrize("mask", [None, LEFT_PADDED, LEFT_PADDED.flip(1)])
def test_the_exact_softmax_equals_eager_attention(kind, mask):
    model = tiny(kind)
    real = slice(None) if mask is None else mask.bool()
    eager, ours, plain = (
        run(model, name, attention_mask=mask)[0][real] for name in ("eager", EXACT, PLAIN)
    )
    close(ours, eager)
    assert (plain - eager).abs().max() > 1e-4


@pytest.mark.parametrize("kind", ["gpt2", "llama", "gpt_oss", "bert"])
def test_dropout_and_gradients_equal_eager_attention(kind):
    model = tiny(kind).train()
    weights = [weight for name, weight in model.named_parameters() if "pooler" not in name]

    def gradients(name):
        output = run(model, name, attention_mask=LEFT_PADDED)[0][LEFT_PADDED.bool()]
        return output, torch.autograd.grad(output.sin().mean(), weights)

    close(gradients(EXACT), gradients("eager"))


def test_cross_attention_with_position_biases():
    model = tiny("t5")
    inputs = {"attention_mask": LEFT_PADDED, "decoder_input_ids": TOKENS[:, :5]}
    close(run(model, EXACT, **inputs)[0], run(model, "eager", **inputs)[0])
    alone = run(model, PLAIN, TOKENS[1:, 3:], decoder_input_ids=TOKENS[1:, :5])[0]
    close(run(model, PLAIN, **inputs)[0][1:], alone, 1e-3)


@pytest.mark.parametrize("kind", ["gpt2", "llama", "gemma2"])
@pytest.mark.parametrize("name", [PLAIN, ANCHORED], ids=["plain", "anchored"])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_no_later_token_changes_an_earlier_logit(kind, name, dtype):
    model = tiny(kind, dtype=dtype)
    changed = torch.cat([TOKENS[:, :5], 50 - TOKENS[:, 5:]], 1)
    before, after = (run(model, name, tokens).logits for tokens in (TOKENS, changed))
    assert before.dtype == dtype and before.isfinite().all()
    assert torch.equal(before[:, :5], after[:, :5])
    assert not torch.equal(before[:, 5:], after[:, 5:])


@pytest.mark.parametrize("kind", ["llama", "gpt_oss", "bert"])
@pytest.mark.parametrize("name", [PLAIN, ANCHORED], ids=["plain", "anchored"])
def test_padding_equals_deleting(kind, name):
    model = tiny(kind)
    positions = (LEFT_PADDED.cumsum(1) - 1).clamp(min=0)
    padded = run(model, name, attention_mask=LEFT_PADDED, position_ids=positions)[0]
    assert padded.isfinite().all()
    close(padded[1:, 3:], run(model, name, TOKENS[1:, 3:])[0])


@pytest.mark.parametrize("kind", ["gpt2", "llama", "mistral"])
@pytest.mark.parametrize("cache", ["dynamic", "static"])
def test_a_cache_changes_nothing(kind, cache):
    model = tiny(kind, attn_implementation=ANCHORED)
    generate = partial(
        model.generate,
        TOKENS,
        attention_mask=LEFT_PADDED,
        max_new_tokens=4,
        output_logits=True,
        return_dict_in_generate=True,
    )
    close(generate(cache_implementation=cache).logits, generate(use_cache=False).logits)


def test_packed_sequences_do_not_see_each_other():
    model = tiny("llama")
    positions = torch.tensor([[0, 1, 2, 0, 1, 2, 3, 4]] * 2)
    packed = run(model, PLAIN, position_ids=positions, use_cache=False).logits
    close(packed[:, 3:], run(model, PLAIN, TOKENS[:, 3:]).logits)


@pytest.mark.parametrize("fill", [None, -torch.inf, -1e9, -1e4, -65504])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_users_mask_of_either_kind(fill, dtype):
    model = tiny("llama", dtype=dtype)
    mask = CAUSAL if fill is None else torch.where(CAUSAL, 0.0, fill).to(dtype)
    assert torch.equal(run(model, PLAIN, attention_mask=mask).logits, run(model, PLAIN).logits)


def test_a_bias_in_a_users_mask_is_added():
    model = tiny("llama")
    mask = torch.randn(2, 4, 8, 8).masked_fill(~CAUSAL, -torch.inf)
    close(*(run(model, name, attention_mask=mask).logits for name in (EXACT, "eager")))


def test_swins_small_mask_is_a_mask():
    config = hf.SwinConfig(image_size=32, embed_dim=8, depths=[2], num_heads=[2], window_size=4)
    model, image = hf.SwinModel(config).eval(), torch.randn(1, 3, 32, 32)
    close(run(model, PLAIN, image)[0], run(model, "eager", image)[0])


def test_output_attentions_are_the_softmaxs():
    seen = []

    def recorded(scores, where):
        seen.append(tc.taylor_softmax(scores, 2, where=where))
        assert torch.equal(where, CAUSAL.expand(2, 4, 8, 8))
        return seen[-1]

    attentions = run(tiny("llama"), register(recorded), output_attentions=True).attentions
    assert len(seen) == 2
    close(list(attentions), seen, 0)


def test_scores_are_float32_under_autocast_and_past_float16s_range():
    types = set()
    name = register(lambda scores, where: types.add(scores.dtype) or exact(scores, where))
    with torch.autocast("cpu", torch.bfloat16):
        assert run(tiny("llama"), name).logits.dtype == torch.bfloat16
    model = tiny("llama", dtype=torch.float16)
    for layer in model.model.layers:
        layer.self_attn.q_proj.weight.data *= 300
        layer.self_attn.k_proj.weight.data *= 300
    assert run(model, name).logits.isfinite().all()
    assert types == {torch.float32}


def test_two_softmaxes_at_once_and_going_back():
    first, second = (tiny("gpt2", attn_implementation=name) for name in (PLAIN, EXACT))
    plain, eager = first(TOKENS).logits, run(tiny("gpt2"), "eager").logits
    close(second(TOKENS).logits, eager)
    assert (plain - eager).abs().max() > 0.1
    close(copy.deepcopy(first)(TOKENS).logits, plain, 0)
    close(run(first, "sdpa").logits, eager)


def test_a_module_is_a_softmax():
    model = tiny("gpt2")
    close(run(model, register(TaylorSoftmax(order=4))).logits, run(model, PLAIN).logits, 0)


def test_it_is_captured_as_one_graph():
    model = tiny("llama", attn_implementation=ANCHORED)
    compiled = torch.compile(model, backend="eager", fullgraph=True)
    close(compiled(TOKENS, use_cache=False).logits, model(TOKENS).logits)


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"head_mask": torch.ones(4)}, "LlamaAttention was given 'head_mask'"),
        ({"cu_seq_lens_q": torch.tensor([0, 8])}, "'cu_seq_lens_q'"),
        ({"attention_mask": CAUSAL.long()}, "not torch.int64"),
    ],
)
def test_unimplemented_features_are_refused(inputs, cause):
    with pytest.raises(tc.InputError, match=cause):
        run(tiny("llama"), EXACT, **inputs)


def test_all_of_a_tokenizers_output_can_be_passed_on():
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "b"]
    tokenizer = hf.BertTokenizer(vocab={word: index for index, word in enumerate(words)})
    extras = "length", "offsets_mapping", "special_tokens_mask", "overflowing_tokens"
    options = {f"return_{extra}": True for extra in extras}
    batch = tokenizer(["a b b", "a"], padding=True, return_tensors="pt", **options)
    assert len(batch) == 7
    tokens, model = batch.pop("input_ids"), tiny("bert")
    close(*(run(model, name, tokens, **batch)[0] for name in (EXACT, "eager")))


def test_a_release_that_hides_gpt2s_scaling_is_refused(monkeypatch):
    monkeypatch.setattr(registry.transformers, "__version__", "5.3.0")
    with pytest.raises(tc.InputError, match=r"5\.4 or later, not 5\.3\.0"):
        register(exact)


def test_whisper_does_not_slip_back_to_the_ordinary_softmax():
    sizes = {"d_model": 12, "num_mel_bins": 4, "max_source_positions": 10, "encoder_layers": 1}
    model = hf.WhisperForConditionalGeneration(hf.WhisperConfig(**sizes, decoder_layers=1)).eval()
    model.generation_config.alignment_heads = [[0, 0]]
    generate = partial(model.generate, torch.randn(1, 4, 20), max_new_tokens=2)
    assert "token_timestamps" in generate(return_token_timestamps=True)
    model.set_attn_implementation(EXACT)
    with pytest.raises(tc.InputError, match="return_token_timestamps"):
        generate(return_token_timestamps=True)
    generate()
    assert model.config._attn_implementation == EXACT


def test_a_model_with_none_of_our_names_is_not_looked_into(monkeypatch):
    monkeypatch.setattr(guard, "_requests", lambda *_: pytest.fail("the guard walked a model"))
    model = tiny("llama")
    for request in ("eager", {"": "sdpa"}):
        model.set_attn_implementation(request)
    assert model.config._attn_implementation == "sdpa"


def test_a_causal_layer_without_a_mask_is_refused():
    layer = tiny("gpt2", attn_implementation=EXACT).transformer.h[0].attn
    with pytest.raises(tc.InputError, match="GPT2Attention has is_causal set but no mask"):
        layer(torch.randn(1, 3, 32))


@pytest.mark.parametrize(
    ("softmax", "cause"),
    [
        (8, "needs a softmax function"),
        (lambda scores: scores, "where"),
        (torch.nn.Softmax(-1), "where"),
        (lambda scores, where: scores[..., 0], "not (2, 4, 8)"),
        (lambda scores, where: None, "not NoneType"),
    ],
)
def test_a_bad_softmax_is_refused(softmax, cause):
    with pytest.raises(tc.InputError, match=re.escape(cause)):
        run(tiny("gpt2"), register(softmax))


@pytest.mark.parametrize(
    ("kind", "layer"), [("bloom", "BloomAttention"), ("longt5", "LongT5LocalAttention")]
)
def test_a_model_with_its_own_softmax_is_refused(kind, layer):
    with pytest.raises(tc.InputError, match=layer):
        tiny(kind).set_attn_implementation(EXACT)
    with pytest.raises(tc.InputError, match=layer):
        tiny(kind, attn_implementation=EXACT)
    tiny(kind).set_attn_implementation("eager")


def test_a_model_without_attention_is_refused_and_unchanged():
    model = tiny("mamba")
    with pytest.raises(tc.InputError, match="MambaModel: none of its layers"):
        model.set_attn_implementation(EXACT)
    assert model.config._attn_implementation == "eager"


def test_a_model_that_transformers_would_skip_is_refused():
    # transformers skips a class whose source it cannot read, such as one from a notebook.
    mine = type("Mine", (hf.GPT2LMHeadModel,), {"__module__": "a_notebook"})
    mine._can_set_attn_implementation_cached_value = None
    with pytest.raises(tc.InputError, match="does not reach the GPT2Attention of Mine"):
        mine(hf.GPT2Config(**TEXT)).set_attn_implementation(EXACT)


def test_one_part_of_a_model_can_be_swapped():
    vision = SIZES | {"intermediate_size": 8, "image_size": 8, "patch_size": 4}
    config = hf.SiglipConfig(text_config=CONFIGS["bert"], vision_config=vision)
    model = hf.SiglipModel(config).eval()
    before = model.text_model(TOKENS)[0]
    for request in (PLAIN, {"vision_config": PLAIN}):
        with pytest.raises(tc.InputError, match="MultiheadAttention"):
            model.set_attn_implementation(request)
    model.set_attn_implementation({"text_config": PLAIN})
    assert (model.text_model(TOKENS)[0] - before).abs().max() > 1e-3


def test_the_guard_works_without_the_private_name(monkeypatch):
    monkeypatch.setattr(guard, "_CHOICE", "_renamed")
    close(run(tiny("gpt2"), EXACT).logits, run(tiny("gpt2"), "eager").logits)
    with pytest.raises(tc.InputError, match="BloomAttention"):
        tiny("bloom").set_attn_implementation(EXACT)
