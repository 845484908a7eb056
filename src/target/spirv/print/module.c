/* The module, and each kernel's entry point with the variables that it has. */
#include "target/spirv/print/printer.h"

#include <string.h>

enum { VERSION_1_5 = 0x10500, WORD = 4 };

static void decorate(HdPrinter *p, HdOperands target_and_decoration)
{
    spirv_put(p, SECTION_DECORATIONS, SpvOpDecorate, target_and_decoration);
}

static uint32_t add_to_interface(HdPrinter *p, uint32_t variable)
{
    VEC_FOR_EACH(known, &p->interface)
        if (*known == variable)
            return variable;
    VEC_PUSH(p->arena, &p->interface, variable);
    return variable;
}

static uint32_t new_global(HdPrinter *p, SpvStorageClass storage, uint32_t type)
{
    return add_to_interface(p, spirv_define(p, SECTION_DECLARATIONS, SpvOpVariable,
                                            spirv_pointer_type(p, storage, type), WORDS(storage)));
}

uint32_t spirv_built_in(HdPrinter *p, SpvBuiltIn built_in, uint32_t lanes)
{
    uint32_t type = spirv_type(p, ir_with_lanes(IR_I32, lanes));
    const uint32_t key[] = {SpvOpVariable, built_in};
    uint32_t *variable = map_get(&p->declared, key, sizeof key);
    if (!variable) {
        variable = ARENA_NEW(p->arena, uint32_t);
        *variable = new_global(p, SpvStorageClassInput, type);
        decorate(p, WORDS(*variable, SpvDecorationBuiltIn, built_in));
        *map_slot(p->arena, &p->declared, key, sizeof key) = variable;
    }
    return spirv_compute(p, SpvOpLoad, type, WORDS(add_to_interface(p, *variable)));
}

/* ---- Specialisation ---- */

static uint32_t specialised(HdPrinter *p, SpvOp op, uint32_t x, uint32_t y)
{
    uint32_t type = spirv_type(p, op == SpvOpIEqual ? IR_BOOL : IR_I32);
    return spirv_declare(p, SpvOpSpecConstantOp, type, WORDS(op, x, y));
}

static uint32_t divided_up(HdPrinter *p, uint32_t size, uint32_t unit)
{
    uint32_t slack = specialised(p, SpvOpISub, unit, spirv_number(p, 1));
    return specialised(p, SpvOpUDiv, specialised(p, SpvOpIAdd, size, slack), unit);
}

static void declare_workgroup_size(HdPrinter *p, bool is_in_whole_subgroups)
{
    static const uint32_t defaults[SPEC_COUNT] = {64, 1, 1, 0, IR_WARP_SIZE};
    uint32_t *spec = p->spec_constants;
    for (uint32_t i = 0; i < SPEC_COUNT; i++) {
        spec[i] = spirv_define(p, SECTION_DECLARATIONS, SpvOpSpecConstant, spirv_type(p, IR_I32),
                               WORDS(defaults[i]));
        decorate(p, WORDS(spec[i], SpvDecorationSpecId, i));
    }
    uint32_t size[] = {spec[SPEC_BLOCK_X], spec[SPEC_BLOCK_Y], spec[SPEC_BLOCK_Z]};
    if (is_in_whole_subgroups) {
        uint32_t threads =
            specialised(p, SpvOpIMul, specialised(p, SpvOpIMul, size[0], size[1]), size[2]);
        uint32_t subgroups = divided_up(p, threads, spec[SPEC_SUBGROUP_SIZE]);
        size[0] = specialised(p, SpvOpIMul, subgroups, spec[SPEC_SUBGROUP_SIZE]);
        size[1] = size[2] = spirv_number(p, 1);
    }
    uint32_t whole =
        spirv_declare(p, SpvOpSpecConstantComposite, spirv_type(p, ir_with_lanes(IR_I32, IR_AXES)),
                      (HdOperands){size, IR_AXES});
    decorate(p, WORDS(whole, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize));
}

/* ---- A kernel's variables ---- */

static uint32_t length_of(HdPrinter *p, const HdBank *bank)
{
    uint32_t word_size = ir_type_size(bank->word), fixed = (uint32_t)(bank->size / word_size);
    if (!bank->ends_in_dynamic_memory)
        return spirv_number(p, fixed);
    uint32_t dynamic =
        divided_up(p, p->spec_constants[SPEC_DYNAMIC_SHARED], spirv_number(p, word_size));
    if (fixed)
        return specialised(p, SpvOpIAdd, dynamic, spirv_number(p, fixed));
    /* No array may be empty. */
    uint32_t is_empty = specialised(p, SpvOpIEqual, dynamic, spirv_number(p, 0));
    return spirv_declare(p, SpvOpSpecConstantOp, spirv_type(p, IR_I32),
                         WORDS(SpvOpSelect, is_empty, spirv_number(p, 1), dynamic));
}

static void declare_banks(HdPrinter *p)
{
    p->banks = ARENA_ARRAY(p->arena, uint32_t, p->shader->banks.count);
    for (uint32_t i = 0; i < p->shader->banks.count; i++) {
        const HdBank *bank = &p->shader->banks.items[i];
        uint32_t length = length_of(p, bank);
        uint32_t array =
            spirv_declare(p, SpvOpTypeArray, 0, WORDS(spirv_type(p, bank->word), length));
        p->banks[i] = bank->is_shared ? new_global(p, SpvStorageClassWorkgroup, array)
                                      : spirv_new_variable(p, array);
    }
}

/* Its types are its own, since they have a layout. */
static void declare_push_constants(HdPrinter *p)
{
    uint32_t length = spirv_number(p, p->shader->push_constant_size / WORD);
    uint32_t words = spirv_define(p, SECTION_DECLARATIONS, SpvOpTypeArray, 0,
                                  WORDS(spirv_type(p, IR_I32), length));
    uint32_t block = spirv_define(p, SECTION_DECLARATIONS, SpvOpTypeStruct, 0, WORDS(words));
    decorate(p, WORDS(words, SpvDecorationArrayStride, WORD));
    decorate(p, WORDS(block, SpvDecorationBlock));
    spirv_put(p, SECTION_DECORATIONS, SpvOpMemberDecorate, WORDS(block, 0, SpvDecorationOffset, 0));
    p->push_constants = new_global(p, SpvStorageClassPushConstant, block);
}

/* ---- Entry points ---- */

/* Without these a driver may assume that there are no NaNs, infinities or subnormal numbers. */
static void ask_for_ieee(HdPrinter *p, uint32_t function)
{
    static const struct {
        HdSpirvFeature for_floats, for_doubles;
        SpvCapability capability;
        SpvExecutionMode mode;
    } controls[] = {
        {SPIRV_DENORMALS_32, SPIRV_DENORMALS_64, SpvCapabilityDenormPreserve,
         SpvExecutionModeDenormPreserve},
        {SPIRV_SPECIAL_VALUES_32, SPIRV_SPECIAL_VALUES_64, SpvCapabilitySignedZeroInfNanPreserve,
         SpvExecutionModeSignedZeroInfNanPreserve},
        {SPIRV_ROUNDS_TO_EVEN_32, SPIRV_ROUNDS_TO_EVEN_64, SpvCapabilityRoundingModeRTE,
         SpvExecutionModeRoundingModeRTE},
    };
    for (size_t i = 0; i < COUNT_OF(controls) && p->float_types; i++) {
        for (uint32_t width = 32; width <= 64; width *= 2) {
            if (!spirv_has(p->shader->target,
                           width == 32 ? controls[i].for_floats : controls[i].for_doubles))
                continue;
            spirv_require(p, controls[i].capability, NULL);
            spirv_put(p, SECTION_MODES, SpvOpExecutionMode,
                      WORDS(function, controls[i].mode, width));
        }
    }
}

static void move_into_functions(HdPrinter *p, HdSection section)
{
    VEC_FOR_EACH(word, &p->sections[section])
        VEC_PUSH(p->arena, &p->sections[SECTION_FUNCTIONS], *word);
    p->sections[section].count = 0;
}

static void print_shader(HdPrinter *p, const HdShader *shader, const char *name)
{
    p->shader = shader;
    p->ids = ARENA_ARRAY(p->arena, uint32_t, shader->fn->value_count);
    p->variables = ARENA_ARRAY(p->arena, uint32_t, shader->fn->value_count);
    p->interface.count = p->float_types = 0;
    declare_push_constants(p);
    declare_banks(p);
    spirv_print_body(p);

    uint32_t nothing = spirv_type(p, IR_VOID),
             type = spirv_declare(p, SpvOpTypeFunction, 0, WORDS(nothing));
    uint32_t function = spirv_define(p, SECTION_FUNCTIONS, SpvOpFunction, nothing,
                                     WORDS(SpvFunctionControlMaskNone, type));
    spirv_define(p, SECTION_FUNCTIONS, SpvOpLabel, 0, NO_WORDS);
    move_into_functions(p, SECTION_VARIABLES);
    move_into_functions(p, SECTION_CODE);
    spirv_put(p, SECTION_FUNCTIONS, SpvOpFunctionEnd, NO_WORDS);
    spirv_put_named(p, SECTION_ENTRY_POINTS, SpvOpEntryPoint,
                    WORDS(SpvExecutionModelGLCompute, function), name,
                    (HdOperands){p->interface.items, p->interface.count});
    ask_for_ieee(p, function);
}

/* A grid kernel has the name that nvcc would give it, unless another has taken that. */
static const char *entry_name(HdPrinter *p, const HdFunc *kernel)
{
    const char *name = kernel->kernel->mangled_name;
    if (!name || map_get_string(&p->declared, name))
        return kernel->symbol->name;
    map_put_string(p->arena, &p->declared, name, p);
    return name;
}

HdBytes spirv_print(HdArena *arena, const HdShader *shaders, uint32_t count, const char *entry)
{
    HdPrinter printer = {.arena = arena_scratch(arena)}, *p = &printer;
    spirv_require(p, SpvCapabilityShader, NULL);
    spirv_require(p, SpvCapabilityInt64, NULL);
    spirv_require(p, SpvCapabilityPhysicalStorageBufferAddresses, NULL);
    spirv_require(p, SpvCapabilityVulkanMemoryModel, NULL);
    p->glsl = spirv_new_id(p);
    spirv_put_named(p, SECTION_PREAMBLE, SpvOpExtInstImport, WORDS(p->glsl), "GLSL.std.450",
                    NO_WORDS);
    spirv_put(p, SECTION_PREAMBLE, SpvOpMemoryModel,
              WORDS(SpvAddressingModelPhysicalStorageBuffer64, SpvMemoryModelVulkan));
    declare_workgroup_size(p, count && shaders->described.uses_subgroups_as_warps);
    for (uint32_t i = 0; i < count; i++)
        print_shader(p, &shaders[i], entry ? entry : entry_name(p, shaders[i].fn));

    HdText out = {.arena = arena};
    const uint32_t header[] = {SpvMagicNumber, VERSION_1_5, 0, p->id_count + 1, 0};
    text_append(&out, header, sizeof header);
    for (HdSection section = 0; section <= SECTION_FUNCTIONS; section++)
        if (p->sections[section].count)
            text_append(&out, p->sections[section].items,
                        p->sections[section].count * sizeof(uint32_t));
    arena_free(p->arena);
    return text_bytes(&out);
}
