// Functions, blocks and instructions.
#include "shim/mir.h"
#include "shim/wrap.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/CodeGen/MIRYamlMapping.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSchedule.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

// ---- Functions ----

LLVMValueRef MIRGetIRFunction(MIRFunctionRef F) {
  return wrap(&unwrap(F)->getFunction());
}

MIRProperties MIRGetProperties(MIRFunctionRef F) {
  const MachineFunctionProperties &P = unwrap(F)->getProperties();
  bool Optimized = unwrap(F)->getTarget().getOptLevel() != CodeGenOptLevel::None &&
                   !unwrap(F)->getFunction().hasOptNone();
  return {P.hasIsSSA(),      P.hasNoVRegs(),  P.hasTracksLiveness(),
          P.hasFailedISel(), P.hasSelected(), Optimized};
}

const char *MIRGetCPU(MIRFunctionRef F) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it views a std::string.
  return unwrap(F)->getSubtarget().getCPU().data();
}

bool MIRHasFeature(MIRFunctionRef F, unsigned Feature) {
  return unwrap(F)->getSubtarget().hasFeature(Feature);
}

unsigned MIRGetNumOpcodes(MIRFunctionRef F) {
  return unwrap(F)->getSubtarget().getInstrInfo()->getNumOpcodes();
}

char *MIRCopyFunctionInfo(MIRFunctionRef F) {
  std::unique_ptr<yaml::MachineFunctionInfo> Info(
      unwrap(F)->getTarget().convertFuncInfoToYAML(*unwrap(F)));
  std::string Text;
  raw_string_ostream Stream(Text);
  yaml::Output Output(Stream);
  Output.setWriteDefaultValues(true);
  Output << Info;
  return LLVMCreateMessage(Text.c_str());
}

// ---- Blocks ----

MIRBlockRef MIRGetFirstBlock(MIRFunctionRef F) {
  return unwrap(F)->empty() ? nullptr : wrap(&unwrap(F)->front());
}

MIRBlockRef MIRGetNextBlock(MIRBlockRef B) {
  return wrap(unwrap(B)->getNextNode());
}
unsigned MIRGetNumBlockIDs(MIRFunctionRef F) {
  return unwrap(F)->getNumBlockIDs();
}
unsigned MIRGetBlockNumber(MIRBlockRef B) {
  return unwrap(B)->getNumber();
}
unsigned MIRGetNumSuccessors(MIRBlockRef B) {
  return unwrap(B)->succ_size();
}
unsigned MIRGetNumPredecessors(MIRBlockRef B) {
  return unwrap(B)->pred_size();
}

MIRBlockRef MIRGetSuccessor(MIRBlockRef B, unsigned Index) {
  return wrap(unwrap(B)->succ_begin()[Index]);
}

MIRBlockRef MIRGetPredecessor(MIRBlockRef B, unsigned Index) {
  return wrap(unwrap(B)->pred_begin()[Index]);
}

unsigned MIRGetBlocksDepthFirst(MIRFunctionRef F, MIRBlockRef *Blocks) {
  unsigned Count = 0;
  if (!unwrap(F)->empty())
    for (MachineBasicBlock *MBB : depth_first(unwrap(F)))
      Blocks[Count++] = wrap(MBB);
  return Count;
}

unsigned MIRGetNumLiveIns(MIRBlockRef B) {
  return unwrap(B)->livein_end() - unwrap(B)->livein_begin_dbg();
}

unsigned MIRGetLiveIn(MIRBlockRef B, unsigned Index) {
  return unwrap(B)->livein_begin_dbg()[Index].PhysReg;
}

bool MIRIsWholeLiveIn(MIRBlockRef B, unsigned Index) {
  return unwrap(B)->livein_begin_dbg()[Index].LaneMask.all();
}

bool MIRLiveInCovers(MIRBlockRef B, unsigned Index, unsigned Reg) {
  const TargetRegisterInfo &Target = *unwrap(B)->getParent()->getSubtarget().getRegisterInfo();
  const auto &In = unwrap(B)->livein_begin_dbg()[Index];
  auto Lists = [&](unsigned Part) {
    return Part && (Target.getSubRegIndexLaneMask(Part) & ~In.LaneMask).none();
  };
  if (In.PhysReg != Reg)
    return Lists(Target.getSubRegIndex(In.PhysReg, Reg));
  for (MCSubRegIndexIterator Half(Reg, &Target); !In.LaneMask.all() && Half.isValid(); ++Half)
    if (!Lists(Half.getSubRegIndex()))
      return false;
  return true;
}

// ---- Reading instructions ----

// As isDebugInstr(), whose five opcodes are numbered in a row.
static bool isDebug(const MachineInstr &MI) {
  static_assert(TargetOpcode::DBG_LABEL - TargetOpcode::DBG_VALUE == 4);
  return MI.getOpcode() - TargetOpcode::DBG_VALUE <= 4;
}

// A block's list is a ring, in which its end stands between the last instruction and the first.
template <int Step> static MIRInstrRef nearestReal(MachineBasicBlock::instr_iterator I) {
  for (std::advance(I, Step); !I.getNodePtr()->isKnownSentinel(); std::advance(I, Step))
    if (!I->isBundledWithPred() && !isDebug(*I))
      return wrap(&*I);
  return nullptr;
}

MIRInstrRef MIRGetFirstInstr(MIRBlockRef B) {
  return nearestReal<1>(unwrap(B)->instr_end());
}

MIRInstrRef MIRGetLastInstr(MIRBlockRef B) {
  return nearestReal<-1>(unwrap(B)->instr_end());
}

MIRInstrRef MIRGetNextInstr(MIRInstrRef I) {
  return nearestReal<1>(unwrap(I)->getIterator());
}

MIRInstrRef MIRGetPreviousInstr(MIRInstrRef I) {
  return nearestReal<-1>(unwrap(I)->getIterator());
}

MIRInstrRef MIRGetNextDebugInstr(MIRInstrRef I) {
  auto Next = std::next(MachineBasicBlock::iterator(unwrap(I)));
  return Next != unwrap(I)->getParent()->end() && isDebug(*Next) ? wrap(&*Next) : nullptr;
}

MIRBlockRef MIRGetInstrBlock(MIRInstrRef I) {
  return wrap(unwrap(I)->getParent());
}
unsigned MIRGetOpcode(MIRInstrRef I) {
  return unwrap(I)->getOpcode();
}
bool MIRIsBundled(MIRInstrRef I) {
  return unwrap(I)->isBundled();
}
bool MIRHasOrderedAccess(MIRInstrRef I) {
  return unwrap(I)->hasOrderedMemoryRef();
}
bool MIRMayAlias(MIRInstrRef A, MIRInstrRef B) {
  return unwrap(A)->mayAlias(static_cast<AAResults *>(nullptr), *unwrap(B), /*UseTBAA=*/false);
}
unsigned MIRGetLatency(MIRInstrRef I) {
  TargetSchedModel Model;
  Model.init(&unwrap(I)->getMF()->getSubtarget());
  return Model.computeInstrLatency(unwrap(I));
}
unsigned MIRGetNumOperands(MIRInstrRef I) {
  return unwrap(I)->getNumOperands();
}

unsigned MIRGetInstrFlags(MIRInstrRef I) {
  auto Flag = [&](MachineInstr::MIFlag Theirs, unsigned Ours) {
    return unwrap(I)->getFlag(Theirs) ? Ours : 0;
  };
  return Flag(MachineInstr::NoFPExcept, MIRNoFPExcept) |
         Flag(MachineInstr::FmNsz, MIRNoSignedZeros) | Flag(MachineInstr::FmNoNans, MIRNoNaNs) |
         Flag(MachineInstr::Disjoint, MIRDisjoint) |
         Flag(MachineInstr::NoUWrap, MIRNoUnsignedWrap) |
         Flag(MachineInstr::FrameSetup, MIRFrameSetup) |
         Flag(MachineInstr::FrameDestroy, MIRFrameDestroy);
}

// This is kept apart and marked pure so that MIRGetOperand inlines into its callers.
[[gnu::pure, gnu::noinline]] static MIROperand rareOperand(const MachineOperand &MO) {
  MIROperand Op{};
  Op.reg = MO.getTargetFlags();
  auto Refer = [&](MIROperandKind Kind, const void *Ref) {
    Op.kind = Kind;
    Op.ref = Ref;
    return Op;
  };
  if (MO.isFI()) {
    Op.kind = MIRFrameIndex;
    Op.imm = MO.getIndex();
    return Op;
  }
  if (MO.isGlobal() && isUInt<FlagBits>(Op.reg) && isInt<32 - FlagBits>(MO.getOffset())) {
    Op.reg |= uint32_t(MO.getOffset()) << FlagBits;
    return Refer(MIRGlobalAddress, MO.getGlobal());
  }
  if (MO.isMBB())
    return Refer(MIRBasicBlock, MO.getMBB());
  if (MO.isRegMask())
    return Refer(MIRRegisterMask, MO.getRegMask());
  return MO.isMCSymbol() ? Refer(MIRSymbol, MO.getMCSymbol()) : Refer(MIROtherOperand, &MO);
}

MIROperand MIRAddToGlobal(MIROperand Global, int Bytes) {
  if (Global.kind != MIRGlobalAddress ||
      !isInt<32 - FlagBits>((int32_t(Global.reg) >> FlagBits) + Bytes))
    return {};
  Global.reg += uint32_t(Bytes) << FlagBits;
  return Global;
}

// Reading a register's flags one by one took a tenth of our passes' time. They are the fourth byte
// of a MachineOperand, and this table gives the start of a MIROperand for each value of that.
static_assert(endianness::native == endianness::little && sizeof(MIROperand) == 16);
static constexpr auto RegisterFlags = [] {
  std::array<uint16_t, 256> Table{};
  for (unsigned Bits = 0; Bits < Table.size(); ++Bits) {
    unsigned Def = Bits & 1, Last = Bits >> 2 & 1;
    unsigned Flags = (Bits & 3) | Last << (2 + Def) | (Bits & 16) | (Bits & 8) << 2 | (Bits & 64);
    Table[Bits] = MIRRegister | Flags << 8;
  }
  return Table;
}();

MIROperand MIRGetOperand(MIRInstrRef I, unsigned Index) {
  const MachineOperand &MO = unwrap(I)->getOperand(Index);
  if (MO.isReg()) {
    uint32_t Start = RegisterFlags[reinterpret_cast<const uint8_t *>(&MO)[3]];
    if (LLVM_UNLIKELY(MO.isTied() || MO.getSubReg()))
      Start |= MO.isTied() << 15 | MO.getSubReg() << 16;
    return bit_cast<MIROperand>(
        std::array<uint64_t, 2>{Start | uint64_t(MO.getReg().id()) << 32, 0});
  }
  if (MO.isImm())
    return bit_cast<MIROperand>(std::array<uint64_t, 2>{
        MIRImmediate | uint64_t(MO.getTargetFlags()) << 32, uint64_t(MO.getImm())});
  return rareOperand(MO);
}

unsigned MIRGetRegister(MIRInstrRef I, unsigned Index) {
  const MachineOperand &MO = unwrap(I)->getOperand(Index);
  return MO.isReg() ? MO.getReg().id() : 0;
}

unsigned MIRGetSubRegisterIndex(MIRInstrRef I, unsigned Index) {
  const MachineOperand &MO = unwrap(I)->getOperand(Index);
  return MO.isReg() ? MO.getSubReg() : 0;
}

MIRGlance MIRGlanceAtOperand(MIRInstrRef I, unsigned Index) {
  const MachineOperand &MO = unwrap(I)->getOperand(Index);
  if (MO.isReg())
    return {MO.isDef(), MO.isUse(), false, MO.isKill() || MO.isDead(), MO.getReg().id()};
  return {false, false, MO.isImm() && !MO.getTargetFlags(), false, MO.isImm() ? MO.getImm() : 0};
}

const uint32_t *MIRGetRegisterMask(MIRInstrRef I, unsigned Index) {
  const MachineOperand &MO = unwrap(I)->getOperand(Index);
  return MO.isRegMask() ? MO.getRegMask() : nullptr;
}

bool MIRIsDef(MIRInstrRef I, unsigned Index) {
  return unwrap(I)->getOperand(Index).isDef();
}
bool MIRIsImplicit(MIRInstrRef I, unsigned Index) {
  return unwrap(I)->getOperand(Index).isImplicit();
}
bool MIRIsUndef(MIRInstrRef I, unsigned Index) {
  return unwrap(I)->getOperand(Index).isUndef();
}

char *MIRPrintInstr(MIRInstrRef I) {
  std::string Text;
  raw_string_ostream Stream(Text);
  unwrap(I)->print(Stream, /*IsStandalone=*/true, /*SkipOpers=*/false, /*SkipDebugLoc=*/false,
                   /*AddNewLine=*/false);
  return LLVMCreateMessage(Text.c_str());
}
