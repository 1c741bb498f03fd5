; The division expansion is exact only if v_div_scale, v_div_fmas and v_div_fixup agree with each
; other: here on denormal, huge and special operands.
; DEFINE: %{run} = gcn-run --threads=6 --print v0:f32 --print 'v[2:3]:f64' \
; DEFINE:   --set v0:f32=1,0x3,1,3e38,-1,0x1 --set v1:f32=3,2,0x7f000000,0.5,0,0x4 \
; DEFINE:   --set 'v[2:3]:f64=1,0x3,1,1e308,-1,0x1' --set 'v[4:5]:f64=3,2,1.6e308,0.5,0,0x4'
; RUN: %compile -mcpu=gfx803 %s -o - | %{run} | %check %s
; RUN: %compile -mcpu=gfx1200 %s -o - | %{run} | %check %s
; CHECK: v0 = 0.333333343 2.80259693e-45 5.87747175e-39 inf -inf 0.25
; CHECK-NEXT: v[2:3] = 0.33333333333333331 9.8813129168249309e-324 6.2499999999999982e-309 inf -inf 0.25

define { float, i32, double } @divide(float %a, float %b, double %c, double %d) {
  %single = fdiv float %a, %b
  %double = fdiv double %c, %d
  %first = insertvalue { float, i32, double } poison, float %single, 0
  %both = insertvalue { float, i32, double } %first, double %double, 2
  ret { float, i32, double } %both
}
