// Module jk_lukasiewicz_flipflop4, written by f3hw: "jk-lukasiewicz flipflop, 4 bits"
//
// q takes its next state at each clock while en is high. rst is synchronous, and makes q 0.
// Latency: 1 clocks. Interval between samples: 1.
//
// Inputs
//   j[3:0]  "j": unsigned, 0.0 + 0.06666666666666667 * code, 0 to 1
//   k[3:0]  "k": unsigned, 0.0 + 0.06666666666666667 * code, 0 to 1
//
// Outputs
//   q[3:0]  "q": unsigned, 0.0 + 0.06666666666666667 * code, 0 to 1

/* verilator lint_save */
/* verilator lint_off WIDTHEXPAND */
/* verilator lint_off WIDTHTRUNC */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PROCASSINIT */
module jk_lukasiewicz_flipflop4(rst, en, j, k, q, clk);
  input rst;
  wire rst;
  input en;
  wire en;
  input [3:0] j;
  wire [3:0] j;
  input [3:0] k;
  wire [3:0] k;
  output [3:0] q;
  reg [3:0] q = 4'h0;
  input clk;
  wire clk;
  wire [4:0] _00_;
  wire [4:0] _01_;
  wire [4:0] _02_;
  wire [5:0] _03_;
  wire [4:0] _04_;
  wire [4:0] _05_;
  wire [5:0] _06_;
  (* keep = 32'd1 *)
  wire [4:0] _add10;
  wire [4:0] _add14;
  (* keep = 32'd1 *)
  wire [4:0] _add16;
  wire [4:0] _add6;
  wire [4:0] _add8;
  wire [3:0] _max13;
  wire [3:0] _max18;
  wire [3:0] _min15;
  wire [3:0] _min7;
  wire [3:0] _min9;
  wire signed [4:0] _subtract11;
  wire signed [4:0] _subtract17;
  (* keep = 32'd1 *)
  wire [3:0] _subtract4;
  (* keep = 32'd1 *)
  wire [3:0] _subtract5;
  always @(posedge clk)
    if (rst) q <= 4'h0;
    else if (en) q <= _max18;
  assign _add6 = j + _subtract4;
  assign { _01_[4], _min7 } = _add6[4] ? 5'h0f : { 1'h0, _add6[3:0] };
  assign _add8 = j + q;
  assign { _02_[4], _min9 } = _add8[4] ? 5'h0f : { 1'h0, _add8[3:0] };
  assign _add10 = _min7 + _min9;
  assign { _03_[5], _subtract11 } = _add10 - 4'hf;
  assign { _04_[4], _max13 } = _subtract11[4] ? 5'h00 : { 1'h0, _subtract11[3:0] };
  assign _add14 = _subtract4 + _subtract5;
  assign { _05_[4], _min15 } = _add14[4] ? 5'h0f : { 1'h0, _add14[3:0] };
  assign _add16 = _max13 + _min15;
  assign { _06_[5], _subtract17 } = _add16 - 4'hf;
  assign { _00_[4], _max18 } = _subtract17[4] ? 5'h00 : { 1'h0, _subtract17[3:0] };
  assign _subtract4 = ~ k;
  assign _subtract5 = ~ q;
  assign _01_[3:0] = _min7;
  assign _02_[3:0] = _min9;
  assign _03_[4:0] = _subtract11;
  assign _04_[3:0] = _max13;
  assign _05_[3:0] = _min15;
  assign _06_[4:0] = _subtract17;
  assign _00_[3:0] = _max18;
endmodule
/* verilator lint_restore */
