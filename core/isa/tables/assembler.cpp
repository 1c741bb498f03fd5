// Forwards to the backend's printer, assembler and encoder.
#include "core/isa/tables/assembler.h"
#include "core/isa/tables/target.h"

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/Support/SourceMgr.h>

#include <deque>

using namespace llvm;

struct BackendOpaqueCPU {
  std::unique_ptr<MCSubtargetInfo> Subtarget;
  std::unique_ptr<MCAsmInfo> Syntax;
  MCContext Context;
  std::unique_ptr<MCCodeEmitter> Encoder;
  std::unique_ptr<MCInstPrinter> Printer;

  BackendOpaqueCPU(const Backend &B, const char *Name)
      : Subtarget(B.Info->createMCSubtargetInfo(B.GCN, Name, "")),
        Syntax(B.Info->createMCAsmInfo(*B.Registers, B.GCN, MCTargetOptions())),
        Context(B.GCN, Syntax.get(), B.Registers.get(), Subtarget.get()),
        Encoder(B.Info->createMCCodeEmitter(*B.Instrs, Context)),
        Printer(B.Info->createMCInstPrinter(B.GCN, 0, *Syntax, *B.Instrs, *B.Registers)) {}
};

const char *BackendGetCPUName(unsigned N) {
  ArrayRef<SubtargetSubTypeKV> All = backend().Subtarget->getAllProcessorDescriptions();
  return N < All.size() ? All[N].Key : nullptr;
}

BackendCPURef BackendCreateCPU(const char *Name) {
  const Backend &B = backend();
  static std::deque<BackendOpaqueCPU> All;
  return &All.emplace_back(B, Name);
}

bool BackendHasFeature(BackendCPURef CPU, unsigned Bit) {
  return CPU->Subtarget->hasFeature(Bit);
}

void BackendSetFeature(BackendCPURef CPU, unsigned Bit, bool On) {
  if (BackendHasFeature(CPU, Bit) != On)
    CPU->Subtarget->ToggleFeature(Bit);
}

int BackendGetOperandClass(BackendCPURef CPU, unsigned Opcode, unsigned Index) {
  const MCInstrInfo &Instrs = *backend().Instrs;
  return Instrs.getOpRegClassID(Instrs.get(Opcode).operands()[Index],
                                CPU->Subtarget->getHwMode(MCSubtargetInfo::HwMode_RegInfo));
}

static MCInst toLLVM(const BackendInstr *Instr) {
  MCInst Result;
  Result.setOpcode(Instr->opcode);
  for (const auto &Op :
       ArrayRef(Instr->operands, backend().Instrs->get(Instr->opcode).getNumOperands()))
    Result.addOperand(Op.reg ? MCOperand::createReg(Op.reg) : MCOperand::createImm(Op.imm));
  return Result;
}

char *BackendPrint(BackendCPURef CPU, const BackendInstr *Instr) {
  SmallString<128> Text;
  raw_svector_ostream Stream(Text);
  MCInst Printed = toLLVM(Instr);
  CPU->Printer->printInst(&Printed, 0, "", *CPU->Subtarget, Stream);
  return strdup(Text.c_str());
}

static BackendCode encode(BackendCPURef CPU, const MCInst &Instr) {
  SmallString<32> Bytes;
  SmallVector<MCFixup, 1> Fixups;
  CPU->Encoder->encodeInstruction(Instr, Bytes, Fixups, *CPU->Subtarget);
  BackendCode Code{uint8_t(std::min(Bytes.size(), sizeof Code.bytes)), {}};
  std::copy_n(Bytes.begin(), Code.size, Code.bytes);
  return Code;
}

BackendCode BackendEncode(BackendCPURef CPU, const BackendInstr *Instr) {
  return encode(CPU, toLLVM(Instr));
}

namespace {
// Keeps the code of each line, and nothing else.
class LineStreamer final : public MCStreamer {
  BackendCPURef CPU;
  BackendCode *Codes;

public:
  LineStreamer(MCContext &Context, BackendCPURef CPU, BackendCode *Codes)
      : MCStreamer(Context), CPU(CPU), Codes(Codes) {}
  void emitInstruction(const MCInst &Instr, const MCSubtargetInfo &) override {
    Codes[getContext().getSourceManager()->FindLineNumber(Instr.getLoc()) - 1] = encode(CPU, Instr);
  }
  bool emitSymbolAttribute(MCSymbol *, MCSymbolAttr) override { return true; }
  void emitCommonSymbol(MCSymbol *, uint64_t, Align) override {}
};
} // namespace

void BackendAssemble(BackendCPURef CPU, char *const *Lines, unsigned Count, BackendCode *Codes) {
  const Backend &B = backend();
  std::string Text;
  for (const char *Line : ArrayRef(Lines, Count))
    Text.append(Line).push_back('\n');
  std::fill_n(Codes, Count, BackendCode{});

  SourceMgr Source;
  Source.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text), SMLoc());
  Source.setDiagHandler([](const SMDiagnostic &, void *) {});
  MCContext Context(B.GCN, CPU->Syntax.get(), B.Registers.get(), CPU->Subtarget.get(), &Source);
  std::unique_ptr<MCObjectFileInfo> Sections(B.Info->createMCObjectFileInfo(Context, false));
  Context.setObjectFileInfo(Sections.get());
  LineStreamer Out(Context, CPU, Codes);
  std::unique_ptr<MCAsmParser> Parser(createMCAsmParser(Source, Context, Out, *CPU->Syntax));
  MCTargetOptions Options;
  std::unique_ptr<MCTargetAsmParser> Instructions(
      B.Info->createMCAsmParser(*CPU->Subtarget, *Parser, *B.Instrs, Options));
  Parser->setTargetParser(*Instructions);
  Parser->Run(/*NoInitialTextSection=*/false, /*NoFinalize=*/true);
}
