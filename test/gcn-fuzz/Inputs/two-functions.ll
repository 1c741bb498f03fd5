define i32 @bounded(i32 %first) "target-cpu"="gfx803" {
  %is_small = icmp ult i32 %first, 100
  %result = select i1 %is_small, i32 %first, i32 7
  ret i32 %result
}

define i32 @moved(i32 %second) {
  %result = add nsw i32 %second, 1000
  ret i32 %result
}
