// Forwards to the backend's static libraries. Their headers are not installed, so the table
// functions are declared here: a changed signature in another LLVM release fails the link.
#include "core/isa/tables/backend.h"
#include "core/isa/tables/target.h"

extern "C" void LLVMInitializeAMDGPUTargetInfo();
extern "C" void LLVMInitializeAMDGPUTargetMC();
extern "C" void LLVMInitializeAMDGPUAsmParser();

namespace llvm::AMDGPU {
enum class OpName : uint8_t;
struct MIMGInfo {
  uint16_t Opcode, BaseOpcode;
  uint8_t Encoding, DataDwords, AddressDwords, AddressOperands;
};
struct True16D16Info {
  unsigned T16Op, HiOp, LoOp;
};
const True16D16Info *getT16D16Helper(unsigned Opcode);
OpName getOperandIdxName(uint16_t Opcode, int16_t Index);
int getMCOpcode(uint16_t Opcode, unsigned Family);
int getVOPe32(uint16_t Opcode);
int getVOPe64(uint16_t Opcode);
int getSOPKOp(uint16_t Opcode);
int getCommuteRev(uint16_t Opcode);
int getCommuteOrig(uint16_t Opcode);
int getMFMAEarlyClobberOp(uint16_t Opcode);
int getFlatScratchInstSSfromSV(uint16_t Opcode);
int getFlatScratchInstSVfromSS(uint16_t Opcode);
int getFlatScratchInstSTfromSS(uint16_t Opcode);
int getFlatScratchInstSVfromSVS(uint16_t Opcode);
bool isTrue16Inst(unsigned Opcode);
const MIMGInfo *getMIMGInfo(unsigned Opcode);
int getMIMGOpcode(unsigned Base, unsigned Encoding, unsigned DataDwords, unsigned AddressDwords);
} // namespace llvm::AMDGPU

using namespace llvm;

const Backend &backend() {
  static const Backend Instance = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmParser();
    Backend B;
    std::string Error;
    B.Info = TargetRegistry::lookupTarget(B.GCN, Error);
    B.Instrs.reset(B.Info->createMCInstrInfo());
    B.Registers.reset(B.Info->createMCRegInfo(B.GCN));
    B.Subtarget.reset(B.Info->createMCSubtargetInfo(B.GCN, "", ""));
    return B;
  }();
  return Instance;
}

// The tables say "none" with either of two values.
static int opcode(int Value) {
  return Value == UINT16_MAX ? -1 : Value;
}

unsigned BackendGetNumOpcodes() {
  return backend().Instrs->getNumOpcodes();
}

BackendOpcode BackendGetOpcode(unsigned Opcode) {
  const MCInstrDesc &Desc = backend().Instrs->get(Opcode);
  BackendOpcode Op;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the table holds C strings.
  Op.name = backend().Instrs->getName(Opcode).data();
  Op.target_flags = Desc.TSFlags;
  Op.size = Desc.getSize();
  Op.operand_count = Desc.getNumOperands();
  Op.def_count = Desc.getNumDefs();
  Op.pseudo = Desc.isPseudo();
  Op.commutable = Desc.isCommutable();
  Op.variadic = Desc.isVariadic();
  Op.meta = Desc.isMetaInstruction();
  Op.call = Desc.isCall();
  Op.is_return = Desc.isReturn();
  Op.terminator = Desc.isTerminator();
  Op.convergent = Desc.isConvergent();
  Op.may_load = Desc.mayLoad();
  Op.may_store = Desc.mayStore();
  Op.may_raise = Desc.mayRaiseFPException();
  Op.side_effects = Desc.hasUnmodeledSideEffects();
  Op.move_immediate = Desc.isMoveImmediate();
  Op.custom_inserter = Desc.usesCustomInsertionHook();
  Op.true16 = AMDGPU::isTrue16Inst(Opcode);
  Op.implicit_defs = Desc.implicit_defs().data();
  Op.implicit_def_count = Desc.implicit_defs().size();
  Op.implicit_uses = Desc.implicit_uses().data();
  Op.implicit_use_count = Desc.implicit_uses().size();
  Op.e32 = opcode(AMDGPU::getVOPe32(Opcode));
  Op.e64 = opcode(AMDGPU::getVOPe64(Opcode));
  Op.sopk = opcode(AMDGPU::getSOPKOp(Opcode));
  Op.reversed = opcode(AMDGPU::getCommuteRev(Opcode));
  Op.original = opcode(AMDGPU::getCommuteOrig(Opcode));
  Op.untied_mfma = opcode(AMDGPU::getMFMAEarlyClobberOp(Opcode));
  Op.scratch_ss_from_sv = opcode(AMDGPU::getFlatScratchInstSSfromSV(Opcode));
  Op.scratch_sv_from_ss = opcode(AMDGPU::getFlatScratchInstSVfromSS(Opcode));
  Op.scratch_st_from_ss = opcode(AMDGPU::getFlatScratchInstSTfromSS(Opcode));
  Op.scratch_sv_from_svs = opcode(AMDGPU::getFlatScratchInstSVfromSVS(Opcode));
  const AMDGPU::True16D16Info *Halves = AMDGPU::getT16D16Helper(Opcode);
  Op.for_low_half = Halves ? int(Halves->LoOp) : -1;
  return Op;
}

BackendOperand BackendGetOperand(unsigned Opcode, unsigned Index) {
  const MCInstrDesc &Desc = backend().Instrs->get(Opcode);
  const MCOperandInfo &Info = Desc.operands()[Index];
  return {int(AMDGPU::getOperandIdxName(Opcode, Index)), Info.OperandType,
          Desc.getOperandConstraint(Index, MCOI::TIED_TO),
          Info.isLookupRegClassByHwMode() ? -1 : Info.RegClass,
          Desc.getOperandConstraint(Index, MCOI::EARLY_CLOBBER) != -1};
}

int BackendGetEncoding(unsigned Opcode, unsigned Column) {
  return AMDGPU::getMCOpcode(Opcode, Column);
}

BackendImage BackendGetImage(unsigned Opcode) {
  if (const AMDGPU::MIMGInfo *Info = AMDGPU::getMIMGInfo(Opcode))
    return {Info->Encoding, Info->BaseOpcode, Info->DataDwords, Info->AddressDwords};
  return {-1, 0, 0, 0};
}

int BackendFindImage(BackendImage Image) {
  return AMDGPU::getMIMGOpcode(Image.base, Image.encoding, Image.data_dwords, Image.address_dwords);
}

unsigned BackendGetNumRegisters() {
  return backend().Registers->getNumRegs();
}
unsigned BackendGetNumUnits() {
  return backend().Registers->getNumRegUnits();
}
unsigned BackendGetNumSubRegIndices() {
  return backend().Registers->getNumSubRegIndices();
}
unsigned BackendGetNumClasses() {
  return backend().Registers->getNumRegClasses();
}

BackendRegister BackendGetRegister(unsigned Reg) {
  BackendRegister Result{backend().Registers->getName(Reg), 0, 0, 0};
  for (MCRegUnit Unit : backend().Registers->regunits(Reg)) {
    if (!Result.unit_count++)
      Result.first_unit = unsigned(Unit);
    Result.last_unit = unsigned(Unit);
  }
  return Result;
}

unsigned BackendGetSubRegister(unsigned Reg, unsigned Index) {
  return backend().Registers->getSubReg(Reg, Index);
}

BackendClass BackendGetClass(unsigned Class) {
  const MCRegisterClass &RC = backend().Registers->getRegClass(Class);
  return {backend().Registers->getRegClassName(&RC), RC.getSizeInBits(), RC.getNumRegs(),
          RC.begin()};
}

const char *BackendGetFeature(unsigned N, unsigned *Bit) {
  ArrayRef<SubtargetFeatureKV> All = backend().Subtarget->getAllProcessorFeatures();
  if (N >= All.size())
    return nullptr;
  *Bit = All[N].Value;
  return All[N].Key;
}
